#include "engine/scoring/scorecard.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/refusal.h"
#include "engine/exchange/books.h"

namespace lavex::scoring {
namespace {

// A price counts as a forecast once a bet changes its odds by this factor, as from 50% to 51.2%.
constexpr double kOddsChangeMin = 1.05;
// Or once many smaller trades add up to this much.
constexpr double kGainCountedMin = 0.012;

bool movedMuch(double before, double after) {
  const double forward = after * (1 - before);
  const double backward = before * (1 - after);
  return std::max(forward, backward) >= kOddsChangeMin * std::min(forward, backward);
}

void addMatch(ShareHoldings& matched, const Traded& trade) {
  const Shares& bought = trade.shares.at(0);
  const auto held = std::ranges::find(matched, bought.indicator,
                                      [](const auto& one) { return one.shares.indicator; });
  if (held == matched.end()) {
    matched.push_back({bought, trade.shareCost});
    return;
  }
  for (std::size_t c = 0; c < bought.micros.size(); ++c) held->shares.micros[c] += bought.micros[c];
  held->cost += trade.shareCost;
}

}  // namespace

void ScoreTally::add(const Event& event, const LoadCard& load) {
  ensure(event.version == version_ + 1, "a tally takes every version in order");
  const auto* trade = event.as<Traded>();
  Scorecard* card = nullptr;
  if (trade != nullptr) {
    auto place = cards_.find(event.account);
    if (place == cards_.end()) place = cards_.emplace(event.account, load(event.account)).first;
    // A card may have been stored before a crash, or by another server.
    if (place->second.through < event.version) card = &place->second;
  }
  if (card != runner_) endRun();
  if (card == nullptr) {
    prices_.clear();
  } else {
    if (prices_.empty()) readPrices();
    runner_ = card;
    runHasBet_ = runHasBet_ || !trade->isSale();
    if (card->lastTrade == 0) {
      card->closedBefore =
          state_->size() - std::ranges::count_if(state_->roster(), &Indicator::isOpen);
    }
    if (trade->counterOrder != 0 && !trade->shares.empty()) addMatch(card->matched, *trade);
    card->through = event.version;
    card->lastTrade = event.seq;
  }
  state_ = stateAfter(state_, event);
  version_ = event.version;
}

std::vector<Scorecard> ScoreTally::takeCards() {
  endRun();
  std::vector<Scorecard> cards;
  cards.reserve(cards_.size());
  for (auto& [account, card] : cards_) cards.push_back(std::move(card));
  cards_.clear();
  return cards;
}

void ScoreTally::readPrices() {
  const View view = state_->view(Detail::prices);
  prices_.assign(view.indicators.size(), 0);
  for (std::size_t index = 0; index < prices_.size(); ++index) {
    const double* price = std::get_if<double>(&view.indicators[index].estimate);
    if (price != nullptr && state_->roster()[index].isOpen()) prices_[index] = *price;
  }
}

void ScoreTally::endRun() {
  Scorecard* card = std::exchange(runner_, nullptr);
  const bool hasBet = std::exchange(runHasBet_, false);
  if (card == nullptr) return;
  const std::vector<double> earlier = std::move(prices_);
  readPrices();
  for (auto* column : {&card->forecasts, &card->gainsIfYes, &card->gainsIfNo}) {
    column->resize(prices_.size());
  }
  for (std::size_t index = 0; index < prices_.size(); ++index) {
    const double before = earlier[index];
    const double after = prices_[index];
    if (before == after) continue;
    const double ifYes = card->gainsIfYes[index] += (after - before) * (2 - before - after);
    const double ifNo = card->gainsIfNo[index] += (before - after) * (before + after);
    const bool addsUp = std::max(std::abs(ifYes), std::abs(ifNo)) >= kGainCountedMin;
    if ((hasBet && movedMuch(before, after)) || (card->forecasts[index] == 0 && addsUp)) {
      card->forecasts[index] = after;
    }
  }
}

}  // namespace lavex::scoring
