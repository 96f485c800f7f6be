#include "api/calc/payouts.h"

#include <algorithm>

#include "api/calc/markets.h"
#include "api/calc/tokens.h"

namespace lavex::api {
namespace {

bool awaitsPrice(const Indicator& indicator) { return indicator.price && indicator.price->empty(); }

Subject readFinalState(const json::Value& token) {
  Subject subject = readStateToken(token);
  const Roster& roster = subject.state->roster();
  if (!std::ranges::all_of(roster, &Indicator::isFinal) ||
      std::ranges::any_of(roster, awaitsPrice)) {
    token.refuse("must be the market once every question is final");
  }
  return subject;
}

// With one price the mean over its answers is exact. Several take draws from the market's last
// belief, which must be the same for every account.
double payoffWithoutState(std::span<const Trade> trades, const Roster& roster) {
  const auto isPriced = [](const Indicator& indicator) { return indicator.price.has_value(); };
  if (std::ranges::count_if(roster, isPriced) > 1 || std::ranges::any_of(roster, awaitsPrice)) {
    refuseField("state", "is required, as the outcomes alone do not say how their prices combine");
  }
  Outcome outcome;
  for (const Indicator& indicator : roster) outcome.push_back(indicator.value);
  const auto priced = std::ranges::find_if(roster, isPriced);
  if (priced == roster.end()) return payoff(trades, outcome);
  double mean = 0;
  Category& answer = outcome[priced - roster.begin()];
  for (answer = 0; answer < std::ssize(*priced->price); ++answer) {
    const std::int32_t units = (*priced->price)[answer];
    if (units > 0) mean += units / double{kPriceUnits} * payoff(trades, outcome);
  }
  return mean;
}

// Refuses a list with records missing. A whole position starts with a bet, and has paid in enough
// to cover its loss, but for rounding.
void requireWholePosition(const Position& position, double gain) {
  const bool startsWithSale = !position.trades.empty() && position.trades.front().isSale();
  if (!startsWithSale && uncoveredLoss(position.paidIn, gain) == Money()) return;
  refuseField("records", "must be all of a position's, oldest first, once any of it has been sold");
}

}  // namespace

OwnPayout payOwnPosition(const json::Value& body) {
  const std::optional<Subject> last = body.optional("state", readFinalState);
  const auto records = body.find("records");
  KeptPosition kept = readRecordTokens(records ? records->elements() : std::vector{body["record"]},
                                       last ? &*last : nullptr);
  if (!kept.last.state) body.refuse("records", "must hold a bet");
  const Roster roster = last && !body.find("outcomes")
                            ? last->state->roster()
                            : readFinalRoster(body["outcomes"], last ? *last : kept.last);
  const Position& position = kept.position;
  const double gain = last ? payoff(position.trades, Settlement(*last->state))
                           : payoffWithoutState(position.trades, roster);
  requireWholePosition(position, gain);
  kept.collect(roster);
  return {payout(position.paidIn, gain) + kept.due, kept.paidIn};
}

}  // namespace lavex::api
