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
  std::int64_t origin = 0;
  Version version = 0;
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
  std::int64_t origin = 0;
  Version version = 0;
  std::optional<std::int64_t> netted;
};

}  // namespace
}  // namespace lavex::api

namespace lavex::wire {

template <>
constexpr auto kFields<api::CalcState> =
    std::tuple(&api::CalcState::state, &api::CalcState::questionIds, &api::CalcState::factorNames,
               &api::CalcState::origin, &api::CalcState::version);
template <>
constexpr auto kFields<api::CalcRecord> =
    std::tuple(&api::CalcRecord::before, &api::CalcRecord::step, &api::CalcRecord::liquidity,
               &api::CalcRecord::cost, &api::CalcRecord::worstLoss, &api::CalcRecord::sold,
               &api::CalcRecord::questionIds, &api::CalcRecord::origin, &api::CalcRecord::version,
               &api::CalcRecord::netted);

}  // namespace lavex::wire

namespace lavex::api {
namespace {

constexpr std::size_t kChecksumBytes = 4;

// `sum` is that of the bytes before these.
std::int64_t crcOf(std::string_view bytes, std::int64_t sum = 0) {
  return static_cast<std::int64_t>(
      crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

// Without it, a token that was cut short or mistyped could pay a wrong amount.
std::string checksumOf(std::string_view bytes) {
  const std::int64_t sum = crcOf(bytes);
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
  return record.version >= 0 && record.liquidity >= kLiquidityMin &&
         record.liquidity <= kLiquidityMax && record.sold >= 0 && record.sold <= 1 &&
         record.cost >= -most && record.cost <= most && record.worstLoss >= Money() &&
         record.worstLoss <= most;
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

// Netting proves nothing of records that are out of order, repeated or missing.
void requireNext(const KeptPosition& kept, const CalcRecord& record, std::size_t place) {
  const auto refuse = [&](std::string_view fault) {
    refuseField("records", fmt::format("must be all of one position's, oldest first: number {} {}",
                                       place + 1, fault));
  };
  if (record.netted && *record.netted != kept.checksum)
    refuse("is a sale that was made from other records than those before it");
  if (place == 0) return;
  if (record.origin != kept.last.origin)
    refuse("is of another market, or was not quoted from the market's state");
  const bool mayTie = !record.step || record.version == 0;
  if (record.version < kept.last.version || (record.version == kept.last.version && !mayTie)) {
    refuse("is no newer than the one before it");
  }
}

}  // namespace

std::int64_t originOf(const Subject& subject) {
  std::int64_t sum = crcOf(encode(subject.state->pack()));
  for (const std::string& id : subject.ids) sum = crcOf(id, sum);
  return sum;
}

std::string stateToken(const Subject& subject) {
  return sealed(CalcState{encode(subject.state->pack()), subject.ids, subject.factorNames,
                          subject.origin, subject.version});
}

Subject readStateToken(const json::Value& token) {
  return token.blame([&text = token.text()] {
    CalcState kept = unsealed<CalcState>(text);
    Subject subject;
    subject.state = unpackState(decode<Packed>(kept.state));
    subject.ids = std::move(kept.questionIds);
    subject.factorNames = std::move(kept.factorNames);
    subject.origin = kept.origin;
    subject.version = kept.version;
    if (kept.version < 0 || kept.version >= json::kIntegerMax) PackedReader::refuse();
    requireIdForEach(subject);
    return subject;
  });
}

std::string recordToken(const Subject& subject, const Price& price, double sold,
                        std::optional<std::int64_t> netted) {
  return sealed(CalcRecord{encode(price.before->pack()),
                           price.changesMarket() ? std::optional(encode(price.step)) : std::nullopt,
                           price.liquidity, price.cost, price.worstLoss, sold, subject.ids,
                           subject.origin, subject.version, netted});
}

KeptPosition readRecordTokens(const std::vector<json::Value>& tokens, const Subject* now) {
  if (tokens.size() > kTradesNettedMax) {
    refuseField("records", fmt::format("must number at most {}", kTradesNettedMax));
  }
  KeptPosition kept;
  for (std::size_t place = 0; place < tokens.size(); ++place) {
    const json::Value& token = tokens[place];
    const CalcRecord record =
        token.blame([&text = token.text()] { return unsealed<CalcRecord>(text); });
    requireNext(kept, record, place);
    token.blame([&] { addRecord(kept, record); });
    kept.last.origin = record.origin;
    kept.last.version = record.version;
    kept.checksum = crcOf(token.text(), kept.checksum);
  }
  if (now == nullptr || kept.position.trades.empty()) return kept;
  StatePtr& last = kept.position.trades.back().leg.after;
  requireSameMarket(*last, *now->state);
  if (now->origin != kept.last.origin || now->version < kept.last.version) {
    refuseField("state", "must be the newest of the market that the records were quoted on");
  }
  if (last->pack() == now->state->pack()) last = now->state;
  return kept;
}

}  // namespace lavex::api
