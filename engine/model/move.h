#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/core/money.h"
#include "engine/model/terms.h"

namespace lavex {

// A stretch of the displayed latent, or one scenario. The default is no condition at all.
struct Condition {
  double from = -std::numeric_limits<double>::infinity();
  double to = std::numeric_limits<double>::infinity();
  // Which latent `from` and `to` speak of.
  std::size_t factor = 0;
  std::optional<std::size_t> scenario;
};

// The drag: shifts and scales the displayed latent.
struct LatentMove {
  double mean = 0;
  double sd = 1;
  // Which latent, where there are several. The others follow by their correlation, unless held.
  std::size_t factor = 0;
  bool holdOthers = false;
};

// Sets several latents' means, sds and correlations at once. An empty list stays as it is.
struct CloudMove {
  std::vector<double> means;
  std::vector<double> sds;
  // In the order of FactorTerms.
  std::vector<double> correlations;
};

// Buys the shares that take one question to this estimate. The latent and the other prices follow.
struct NewsMove {
  std::size_t indicator = 0;
  Estimate estimate;
};

// Moves one estimate alone.
struct PriceMove {
  std::size_t indicator = 0;
  Estimate estimate;
};

// Sets P(YES), or a number's median, when the latent is 2 sd below and 2 sd above its mean.
struct CurveMove {
  std::size_t indicator = 0;
  double low = 0;
  double high = 0;
};

// Sets one estimate given a condition, and keeps it given the opposite.
struct ConditionalMove {
  std::size_t indicator = 0;
  Condition given;
  Estimate estimate;
};

struct Revision {
  std::size_t indicator = 0;
  Forecast forecast;
};

// Sets any number of indicators at once and, in a scenario market, the weights if given.
struct StateMove {
  std::vector<Revision> indicators;
  std::vector<double> weights;
};

// Sets the scenarios' displayed weights.
struct WeightsMove {
  std::vector<double> weights;
};

// Splits the scenario `parent`, and backs the new half with this weight and these estimates
// (each revision's `overall`).
struct ProposalMove {
  std::string name;
  std::size_t parent = 0;
  double weight = 0;
  std::vector<Revision> indicators;
};

// Spends `amount` on shares that each pay 1 credit if the answer is from `first` to `last`.
struct BuyMove {
  std::size_t indicator = 0;
  Category first = kYes;
  Category last = kYes;
  Money amount;
  // Whether they pay if it is any other answer instead.
  bool against = false;
};

// The order of these is stored data: add new ones at the end.
using Move = std::variant<LatentMove, NewsMove, PriceMove, CurveMove, ConditionalMove, StateMove,
                          WeightsMove, ProposalMove, CloudMove, BuyMove>;

// The other moves change the model's parameters.
inline bool buysShares(const Move& move) {
  return std::holds_alternative<BuyMove>(move) || std::holds_alternative<NewsMove>(move);
}

}  // namespace lavex
