#include "tools/bench/traders.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "api/files/market_file.h"
#include "api/files/text.h"
#include "api/wire/terms.h"
#include "engine/analysis/belief.h"
#include "engine/families/families.h"
#include "engine/numeric/normal.h"
#include "engine/position/deposit.h"
#include "tools/cli/client/examples.h"

namespace lavex::bench {
namespace {

constexpr const char* kStatesPath = "../shared/data/election-2016/states.csv";
constexpr double kStatesLiquidity = 100;

TradedMarket opened(std::string name, const ModelTerms& terms, double liquidity) {
  const StatePtr state = openState(terms);
  return {std::move(name), state, {liquidity, fundingOf(*state, liquidity).backing}};
}

TradedMarket openedFrom(std::string name, std::string_view file) {
  CreateMarket opening = files::parseMarketFile(file).market;
  api::defaultLoadings(opening);
  ModelTerms terms{opening.latent};
  for (const IndicatorDraft& draft : opening.indicators) {
    terms.indicators.push_back({draft.terms.answers, draft.forecast});
  }
  return opened(std::move(name), terms, opening.liquidity.value_or(kStatesLiquidity));
}

double directionOf(const IndicatorView& view) {
  const auto middle = [](const Estimate& estimate) {
    if (const auto* choice = std::get_if<Distribution>(&estimate)) return choice->back();
    const Range* range = std::get_if<Range>(&estimate);
    return range != nullptr ? range->median : std::get<double>(estimate);
  };
  return std::copysign(1.0, view.conditional.empty()
                                ? std::reduce(view.loadings.begin(), view.loadings.end())
                                : middle(view.conditional.back()) - middle(view.conditional[0]));
}

}  // namespace

Quote TradedMarket::bet(const Move& move, std::optional<Money> budget, Position* position) {
  Quote quote = quoteBet(now, maker, move, budget);
  if (position != nullptr) position->add(now, maker.liquidity, quote);
  now = quote.after;
  maker = maker.charged(quote.charge);
  return quote;
}

std::vector<TradedMarket> crowdMarkets() {
  std::vector<TradedMarket> markets;
  for (const auto& [name, file] : client::exampleFiles()) {
    // Past the number that puts the files in order.
    markets.push_back(openedFrom(name + 2, file));
  }
  markets.push_back(std::filesystem::exists(kStatesPath)
                        ? openedFrom("states of 2016", files::readBytes(kStatesPath))
                        : opened("invented states", workload::evenTerms(51), kStatesLiquidity));
  return markets;
}

std::optional<BuyMove> Judgement::purchaseAt(std::span<const double> prices,
                                             double liquidity) const {
  constexpr Money kAmountMin = Money::fromMicros(1000);
  const double price = std::reduce(prices.begin() + first, prices.end());
  const bool isCheap = price < probability;
  const double cost =
      liquidity * std::log(isCheap ? (1 - price) / (1 - probability) : price / probability);
  const Money amount = std::min(Money::roundedDown(cost), budget);
  if (amount < kAmountMin) return std::nullopt;
  return isCheap ? BuyMove{indicator, first, static_cast<Category>(prices.size() - 1), amount}
                 : BuyMove{indicator, 0, static_cast<Category>(first - 1), amount};
}

bool Judgement::buyIn(TradedMarket& market) const {
  const auto move = purchaseAt(market.now->prices(indicator), market.maker.liquidity);
  if (move) market.bet(*move);
  return move.has_value();
}

Crowd::Crowd(const State& opening, std::uint64_t seed, double bias)
    : random_(seed),
      opening_(opening.shared_from_this()),
      view_(opening.view(Detail::full)),
      bias_(bias) {
  for (std::size_t i = 0; i < opening.size(); ++i) {
    prices_.push_back(opening.prices(i));
    directions_.push_back(directionOf(view_.indicators[i]));
  }
}

const Outcome& Crowd::learnOutcome() {
  const analysis::Belief belief(*opening_, {}, Fineness::oneIndicator);
  analysis::UniformSampler sampler(random_.below(1'000'000));
  outcome_.resize(opening_->size());
  belief.draw(belief.nodeAt(sampler.next()), sampler, outcome_);
  return outcome_;
}

Judgement Crowd::judgement(const State& now, std::optional<std::size_t> indicator) {
  const std::size_t i = indicator ? *indicator : workload::anyOpen(random_, now);
  const std::vector<double>& prices = prices_[i];
  // A number or date is cut somewhere in its middle 80%.
  const double share = random_.uniform(0.1, 0.9);
  Category first = 1;
  double above = 1 - prices[0];
  while (first + 1 < std::ssize(prices) && above > share) above -= prices[first++];
  double lean = random_.uniform(-0.5, 0.5) - bias_ * directions_[i];
  if (!outcome_.empty()) lean += outcome_[i] >= first ? 1 : -1;
  return {i, first, logistic(logOdds(above) + lean), budget()};
}

Quote Crowd::dragIn(TradedMarket& market, Position* position) {
  const double shift = bias_ + random_.uniform(-0.35, 0.35);
  if (view_.latents.empty()) return market.bet(dragBy(view_, shift), budget(), position);
  const std::size_t factor = random_.below(view_.latents.size());
  const LatentView& latent = view_.latents[factor];
  const LatentMove drag{latent.mean + shift * latent.sd,
                        latent.sd * std::exp(random_.uniform(-0.17, 0.17)), factor};
  return market.bet(drag, budget(), position);
}

void Crowd::tradeIn(TradedMarket& market, int trades) {
  for (int trade = 0; trade < trades; ++trade) {
    if (dragsNext()) {
      dragIn(market);
    } else {
      judgement(*market.now).buyIn(market);
    }
  }
}

Move dragBy(const View& view, double shift) {
  if (!view.latents.empty()) {
    return LatentMove{view.latents[0].mean + shift * view.latents[0].sd, view.latents[0].sd};
  }
  WeightsMove move;
  for (const ScenarioView& scenario : view.scenarios) {
    const auto place = static_cast<double>(move.weights.size());
    move.weights.push_back(scenario.weight * std::exp(shift * place));
  }
  const double sum = std::reduce(move.weights.begin(), move.weights.end());
  for (double& weight : move.weights) weight /= sum;
  return move;
}

}  // namespace lavex::bench
