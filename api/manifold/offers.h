#pragma once

#include <string>
#include <vector>

#include "api/manifold/source_state.h"

namespace lavex::manifold {

// One question that could mirror a Manifold market.
struct Offer {
  QuestionTerms terms;
  // For one answer of a market: that answer's text.
  std::string answer;
};

// The market's own question if it has one, then each of its answers.
std::vector<Offer> offersOf(const Market& market);

// What opens such a question at Manifold's prices.
Forecast openingForecast(const QuestionTerms& terms, const SourceState& state);

}  // namespace lavex::manifold
