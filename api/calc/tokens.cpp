#include "api/calc/tokens.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "api/guard/secrets.h"
#include "engine/families/families.h"
#include "engine/position/quote.h"
#include "storage/codec.h"
#include "storage/wire.h"

namespace lavex::api {
namespace {

// Each Packed is held encoded, which on the wire is the same as a nested message.
struct CalcState {
  static constexpr std::string_view kPrefix = "state2.";
  static constexpr std::string_view kOldPrefix = "state1.";
  std::string state;
  std::vector<std::string> questionIds;
  std::vector<std::string> factorNames;
  std::int64_t origin = 0;
  Version version = 0;
  double liquidity = 0;
  std::optional<Money> backing;
};

struct CalcShares {
  std::uint32_t indicator = 0;
  std::vector<std::int64_t> micros;
  Money cost;
};

struct CalcRecord {
  static constexpr std::string_view kPrefix = "record2.";
  static constexpr std::string_view kOldPrefix = "record1.";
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
  std::optional<Money> charge;
  std::vector<CalcShares> shares;
  Money shareCost;
  std::vector<std::int64_t> paid;
};

}  // namespace
}  // namespace lavex::api

namespace lavex::wire {

template <>
constexpr auto kFields<api::CalcState> =
    std::tuple(Field(1, &api::CalcState::state), Field(2, &api::CalcState::questionIds),
               Field(3, &api::CalcState::factorNames), Field(4, &api::CalcState::origin),
               Field(5, &api::CalcState::version), Field(6, &api::CalcState::liquidity),
               Field(7, &api::CalcState::backing));
template <>
constexpr auto kFields<api::CalcShares> =
    std::tuple(Field(1, &api::CalcShares::indicator), Field(2, &api::CalcShares::micros),
               Field(3, &api::CalcShares::cost));
template <>
constexpr auto kFields<api::CalcRecord> =
    std::tuple(Field(1, &api::CalcRecord::before), Field(2, &api::CalcRecord::step),
               Field(3, &api::CalcRecord::liquidity), Field(4, &api::CalcRecord::cost),
               Field(5, &api::CalcRecord::worstLoss), Field(6, &api::CalcRecord::sold),
               Field(7, &api::CalcRecord::questionIds), Field(8, &api::CalcRecord::origin),
               Field(9, &api::CalcRecord::version), Field(10, &api::CalcRecord::netted),
               Field(11, &api::CalcRecord::charge), Field(12, &api::CalcRecord::shares),
               Field(13, &api::CalcRecord::shareCost), Field(14, &api::CalcRecord::paid));

}  // namespace lavex::wire

namespace lavex::api {
namespace {

constexpr std::size_t kChecksumBytes = 4;

// `sum` is that of the bytes before these.
std::int64_t crcOf(std::string_view bytes, std::int64_t sum = 0) {
  return static_cast<std::int64_t>(
      crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

// Without a checksum, a token that was cut short or mistyped could pay a wrong amount.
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
  if (!text.starts_with(Message::kPrefix) && !text.starts_with(Message::kOldPrefix)) {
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
    const bool awaitsPrice =
        before.price && before.price->empty() && after.isFinal() && after.price;
    return before.answers == after.answers && before.cuts == after.cuts &&
           before.form == after.form && (before.isOpen() || !after.isOpen()) &&
           (!before.isFinal() || awaitsPrice || before == after);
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

bool isSound(Money amount) {
  const Money most = Money::roundedUp(1000 * Money::kCreditsMax);
  return amount >= -most && amount <= most;
}

bool isSoundLiquidity(double liquidity) {
  return liquidity >= kLiquidityMin && liquidity <= kLiquidityMax;
}

bool isSound(const CalcRecord& record) {
  return record.version >= 0 && isSoundLiquidity(record.liquidity) && record.sold >= 0 &&
         record.sold <= 1 && record.worstLoss >= Money() && isSound(record.worstLoss) &&
         isSound(record.cost) && isSound(record.shareCost) &&
         isSound(record.charge.value_or(Money()));
}

// Whether the shares are of one of the market's questions and, if they are sold, were held.
bool isSound(const CalcShares& traded, bool isSale, const Roster& roster,
             const ShareHoldings& holdings) {
  const ShareHolding* held = holdingOf(holdings, traded.indicator);
  if (traded.indicator >= roster.size() || !isSound(traded.cost) || (isSale && held == nullptr) ||
      std::ssize(traded.micros) != roster[traded.indicator].answers.categories()) {
    return false;
  }
  for (std::size_t c = 0; c < traded.micros.size(); ++c) {
    const std::int64_t count = traded.micros[c];
    const bool fits = isSale ? count <= 0 && count >= -held->shares.micros[c] : count >= 0;
    if (!fits || !isSound(Money::fromMicros(count))) return false;
  }
  return true;
}

// Netting tells that two trades are consecutive by their sharing one state object.
StatePtr stateBefore(const CalcRecord& record, const StatePtr& previous) {
  if (previous && encode(previous->pack()) == record.before) return previous;
  StatePtr before = unpackState(decode<Packed>(record.before));
  if (previous) requireSameMarket(*previous, *before);
  return before;
}

void addShareTrades(KeptPosition& kept, const CalcRecord& record, const Roster& roster) {
  ShareHoldings& holdings = kept.position.shares;
  for (const CalcShares& traded : record.shares) {
    if (!isSound(traded, record.netted.has_value(), roster, holdings)) PackedReader::refuse();
    const Shares shares{traded.indicator, traded.micros};
    const Money sets = completeSets(holdings, shares);
    addShares(holdings, {&shares, 1}, traded.cost - sets);
    kept.due += sets;
  }
}

void addRecord(KeptPosition& kept, const CalcRecord& record, std::size_t place) {
  Position& position = kept.position;
  if (!isSound(record)) PackedReader::refuse();
  kept.paidIn += record.cost;
  position.paidIn += record.cost - record.shareCost;
  if (record.netted) kept.due = Money();
  std::erase_if(position.shares, [&](const ShareHolding& held) {
    return std::ranges::binary_search(record.paid, std::int64_t{held.shares.indicator});
  });
  if (!record.step && record.shares.empty()) return;
  const StatePtr before = kept.last.state = stateBefore(record, kept.last.state);
  addShareTrades(kept, record, before->roster());
  if (record.step) {
    const auto step = decode<Step>(*record.step);
    kept.last.state = before->apply(step);
    position.trades.push_back({{before, kept.last.state, record.liquidity},
                               step,
                               record.worstLoss,
                               record.sold,
                               std::nullopt,
                               record.charge,
                               !record.charge});
    kept.places.push_back(place);
  }
  kept.last.ids = record.questionIds;
  requireIdForEach(kept.last);
}

CalcRecord recordAt(const Subject& subject, const State& before, double liquidity) {
  const auto idsEnd =
      subject.ids.begin() + std::min(std::ssize(subject.ids), std::ssize(before.roster()));
  return {.before = encode(before.pack()),
          .liquidity = liquidity,
          .questionIds = {subject.ids.begin(), idsEnd},
          .origin = subject.origin,
          .version = subject.version};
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
  const bool mayTie = (!record.step && record.shares.empty()) || record.version == 0;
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
                          subject.origin, subject.version, subject.liquidity, subject.backing});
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
    subject.liquidity = kept.liquidity;
    subject.backing = kept.backing;
    if (kept.version < 0 || kept.version.value() >= json::kIntegerMax ||
        (kept.liquidity != 0 && !isSoundLiquidity(kept.liquidity)) ||
        !isSound(kept.backing.value_or(Money()))) {
      PackedReader::refuse();
    }
    requireIdForEach(subject);
    return subject;
  });
}

void KeptPosition::collect(const Roster& roster) {
  for (const ShareHolding& held : position.shares) {
    if (paysShares(roster.at(held.shares.indicator))) collected.push_back(held.shares.indicator);
  }
  due += collectShares(position.shares, roster);
}

std::string recordToken(const Subject& subject, const Price& price, const KeptPosition* from) {
  CalcRecord record = recordAt(subject, *price.before, price.liquidity);
  record.cost = price.cost;
  record.shareCost = price.shareCost;
  if (!price.isOnlyShares) {
    record.step = encode(price.step);
    record.worstLoss = price.worstLoss;
    record.sold = from != nullptr ? price.reach : 0;
    record.charge = price.charge;
  }
  for (const auto& [indicator, micros] : price.shares) {
    record.shares.push_back({indicator, micros, from != nullptr ? Money() : price.shareCost});
  }
  if (from != nullptr) {
    record.netted = from->checksum;
    record.paid = from->collected;
  }
  return sealed(record);
}

std::vector<std::string> recordTokens(const Subject& now, const Position& position, Money paidIn) {
  constexpr std::size_t kRecordBytesMax = std::size_t{16} << 20;
  CalcRecord totals = recordAt(now, *now.state, now.liquidity);
  totals.cost = paidIn;
  totals.shareCost = paidIn - position.paidIn;
  for (const auto& [held, cost] : position.shares) {
    totals.shares.push_back({held.indicator, held.micros, cost});
  }
  std::vector<std::string> tokens{sealed(totals)};
  std::size_t bytes = 0;
  for (const Trade& trade : std::views::reverse(position.trades)) {
    if (bytes > kRecordBytesMax || tokens.size() == kTradesNettedMax) break;
    CalcRecord record = recordAt(now, *trade.leg.before, trade.leg.liquidity);
    // Only the order of the records' versions matters. Each trade made one, so these stay above 0.
    record.version = record.version - std::ssize(tokens);
    record.step = encode(trade.step);
    record.worstLoss = trade.worstLoss;
    record.sold = trade.sold;
    record.charge = trade.charge;
    bytes += tokens.emplace_back(sealed(record)).size();
  }
  std::ranges::reverse(tokens);
  return tokens;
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
    token.blame([&] { addRecord(kept, record, place); });
    kept.last.origin = record.origin;
    kept.last.version = record.version;
    kept.checksum = crcOf(token.text(), kept.checksum);
  }
  if (now == nullptr || !kept.last.state) return kept;
  requireSameMarket(*kept.last.state, *now->state);
  if (now->origin != kept.last.origin || now->version < kept.last.version) {
    refuseField("state", "must be the newest of the market that the records were quoted on");
  }
  if (kept.position.trades.empty()) return kept;
  StatePtr& last = kept.position.trades.back().leg.after;
  if (last->pack() == now->state->pack()) last = now->state;
  return kept;
}

}  // namespace lavex::api
