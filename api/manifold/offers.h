#pragma once

#include <string>
#include <vector>

#include "api/manifold/markets.h"

namespace lavex::manifold {

// One question that could mirror a Manifold market.
struct Offer {
  QuestionTerms terms;
  // For one answer of a market: that answer's text.
  std::string answer;
};

// The market's own question if it has one, then each of its answers.
std::vector<Offer> offersOf(const Market& market);

}  // namespace lavex::manifold
