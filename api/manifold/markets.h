#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/records.h"

namespace lavex::manifold {

// One question that a Manifold market offers, as it stands there.
struct Offer {
  // `closesAt` may be past.
  QuestionTerms terms;
  // For one answer of a market: that answer's text.
  std::string answer;
  Estimate estimate;
  std::optional<Resolution> resolution;
  // Resolved there in a way that its API does not spell out.
  bool needsResolver = false;
};

// From a market's JSON: its own question if it has one, then each of its answers. Refuses other
// text, and the kinds of market that hold no question.
std::vector<Offer> offersIn(std::string_view marketJson);

}  // namespace lavex::manifold
