#include "api/calc/tokens.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>

#include "api/guard/secrets.h"
#include "engine/model/families.h"
#include "engine/position/quote.h"
#include "storage/codec.h"
#include "storage/wire.h"

namespace lavex::api {
namespace {

// Each Packed is held encoded, which on the wire is the same as a nested message.
struct CalcState {
  static constexpr std::string_view kPrefix = "state1.";
  std::string state;
  std::vector<std::string> questionIds;
  std::vector<std::string> factorNames;
};

struct CalcRecord {
  static constexpr std::string_view kPrefix = "record1.";
  std::string before;
  std::optional<std::string> step;
  double liquidity = 0;
  Money cost;
  Money worstLoss;
  double sold = 0;
  std::vector<std::string> questionIds;
};

}  // namespace
}  // namespace lavex::api

namespace lavex::wire {

template <>
constexpr auto kFields<api::CalcState> =
    std::tuple(&api::CalcState::state, &api::CalcState::questionIds, &api::CalcState::factorNames);
template <>
constexpr auto kFields<api::CalcRecord> =
    std::tuple(&api::CalcRecord::before, &api::CalcRecord::step, &api::CalcRecord::liquidity,
               &api::CalcRecord::cost, &api::CalcRecord::worstLoss, &api::CalcRecord::sold,
               &api::CalcRecord::questionIds);

}  // namespace lavex::wire

namespace lavex::api {
namespace {

constexpr std::size_t kChecksumBytes = 4;

// Without it, a token that was cut short or mistyped could pay a wrong amount.
std::string checksumOf(std::string_view bytes) {
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return {static_cast<char>(sum), static_cast<char>(sum >> 8), static_cast<char>(sum >> 16),
          static_cast<char>(sum >> 24)};
}

template <class Message>
std::string sealed(const Message& message) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  wire::writeMessage(writer, message);
  return std::string(Message::kPrefix) + toBase64Url(bytes + checksumOf(bytes));
}

template <class Message>
Message unsealed(std::string_view text) {
  if (!text.starts_with(Message::kPrefix)) {
    throw Refusal(
        Fault::invalid, "damagedRecord",
        fmt::format("it must begin with '{}', as this version writes it", Message::kPrefix));
  }
  const auto bytes = fromBase64Url(text.substr(Message::kPrefix.size()));
  if (!bytes || bytes->size() < kChecksumBytes) PackedReader::refuse();
  const std::string_view content(bytes->data(), bytes->size() - kChecksumBytes);
  if (!bytes->ends_with(checksumOf(content))) PackedReader::refuse();
  Message message;
  try {
    wire::readMessage(protozero::pbf_reader(content.data(), content.size()), message);
  } catch (const protozero::exception&) {
    PackedReader::refuse();
  }
  return message;
}

void requireSameMarket(const State& earlier, const State& later) {
  const auto follows = [](const Indicator& before, const Indicator& after) {
    return before.answers == after.answers && (before.isOpen() || !after.isOpen()) &&
           (!before.isFinal() || before == after);
  };
  const auto latents = [](const State& state) { return state.view(Detail::latent).latents.size(); };
  if (earlier.family() == later.family() &&
      (later.family() != Family::factors || latents(earlier) == latents(later)) &&
      earlier.size() <= later.size() &&
      std::equal(earlier.roster().begin(), earlier.roster().end(), later.roster().begin(),
                 follows)) {
    return;
  }
  throw Refusal(Fault::invalid, "damagedRecord", "the records must be of one market, oldest first");
}

void requireIdForEach(const Subject& subject) {
  if (!subject.ids.empty() && subject.ids.size() != subject.state->size()) PackedReader::refuse();
}

bool isSound(const CalcRecord& record) {
  const Money most = Money::roundedUp(1000 * Money::kCreditsMax);
  return record.liquidity >= kLiquidityMin && record.liquidity <= kLiquidityMax &&
         record.sold >= 0 && record.sold <= 1 && record.cost >= -most && record.cost <= most &&
         record.worstLoss >= Money() && record.worstLoss <= most;
}

void addRecord(KeptPosition& kept, const CalcRecord& record) {
  Position& position = kept.position;
  if (!isSound(record)) PackedReader::refuse();
  position.paidIn += record.cost;
  if (!record.step) return;
  // Netting knows consecutive trades by their shared state.
  StatePtr before = position.trades.empty() ? nullptr : position.trades.back().leg.after;
  if (!before || encode(before->pack()) != record.before) {
    const StatePtr previous = std::exchange(before, unpackState(decode<Packed>(record.before)));
    if (previous) requireSameMarket(*previous, *before);
  }
  const auto step = decode<Step>(*record.step);
  position.trades.push_back(
      {{before, before->apply(step), record.liquidity}, step, record.worstLoss, record.sold});
  kept.last.state = position.trades.back().leg.after;
  kept.last.ids = record.questionIds;
  requireIdForEach(kept.last);
}

}  // namespace

std::string stateToken(const Subject& subject) {
  return sealed(CalcState{encode(subject.state->pack()), subject.ids, subject.factorNames});
}

Subject readStateToken(const json::Value& token) {
  return token.blame([&text = token.text()] {
    CalcState kept = unsealed<CalcState>(text);
    Subject subject;
    subject.state = unpackState(decode<Packed>(kept.state));
    subject.ids = std::move(kept.questionIds);
    subject.factorNames = std::move(kept.factorNames);
    requireIdForEach(subject);
    return subject;
  });
}

std::string recordToken(const Subject& subject, const Price& price, double sold) {
  return sealed(CalcRecord{encode(price.before->pack()),
                           price.changesMarket() ? std::optional(encode(price.step)) : std::nullopt,
                           price.liquidity, price.cost, price.worstLoss, sold, subject.ids});
}

KeptPosition readRecordTokens(const std::vector<json::Value>& tokens, const StatePtr& now) {
  if (tokens.size() > kTradesNettedMax) {
    refuseField("records", fmt::format("must number at most {}", kTradesNettedMax));
  }
  KeptPosition kept;
  for (const json::Value& token : tokens) {
    token.blame([&, &text = token.text()] { addRecord(kept, unsealed<CalcRecord>(text)); });
  }
  if (!now || kept.position.trades.empty()) return kept;
  StatePtr& last = kept.position.trades.back().leg.after;
  requireSameMarket(*last, *now);
  if (last->pack() == now->pack()) last = now;
  return kept;
}

}  // namespace lavex::api
