#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "engine/exchange/events.h"

namespace lavex::scoring {

// What one account's trades in one market said, and what that has gained.
struct Scorecard {
  Id market = 0;
  Id account = 0;
  // It holds the account's trades up to this version.
  Version through = 0;
  Seq lastTrade = 0;
  // For each indicator that there was at its last trade: the price of YES at which the account last
  // left it, or 0 if it never moved it.
  std::vector<double> forecasts;
  // By indicator: how much its trades lowered the price's Brier score, in all. A round trip
  // cancels, as it does in profit.
  std::vector<double> gainsIfYes;
  std::vector<double> gainsIfNo;
  // How many indicators had closed before its first trade.
  std::uint32_t closedBefore = 0;
  // All that it bought from other people's orders, which moved no price, and the cost.
  ShareHoldings matched;
  // logScoreGain() after the market's latest round of payouts. A ScoreTally leaves it alone.
  double gain = 0;
};

// Fills in scorecards from a market's history.
class ScoreTally {
 public:
  // The account's card as stored, or a blank one.
  using LoadCard = std::function<Scorecard(Id account)>;

  // Goes on from the state at `version`, which is null for 0.
  ScoreTally(Version version, StatePtr state) : version_(version), state_(std::move(state)) {}

  // Takes the market's next version.
  void add(const Event& event, const LoadCard& load);
  Version version() const { return version_; }
  // The indicators in all the cards that it holds, as a measure of its memory.
  std::size_t cells() const { return cards_.size() * (state_ ? state_->size() : 0); }
  // Hands over its cards, complete up to version().
  std::vector<Scorecard> takeCards();

 private:
  void endRun();
  void readPrices();

  Version version_;
  StatePtr state_;
  std::map<Id, Scorecard> cards_;
  // Consecutive trades of one account count as one. `prices_` are those before them, or else the
  // present ones or empty.
  Scorecard* runner_ = nullptr;
  bool runHasBet_ = false;
  std::vector<double> prices_;
};

}  // namespace lavex::scoring
