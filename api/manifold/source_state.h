#pragma once

#include <optional>

#include "api/manifold/markets.h"

namespace lavex::manifold {

// What a Manifold market now says about a question that mirrors it.
struct SourceState {
  // Absent if nothing on Manifold matches the question.
  std::optional<Estimate> estimate;
  std::optional<Resolution> resolution;
  // Whether Manifold resolved in a way that gives this question no single answer.
  bool needsResolver = false;
  // The price of each category, if Manifold trades them.
  Distribution prices;
};

SourceState stateOf(const Market& market, const QuestionTerms& terms, Time createdAt);

}  // namespace lavex::manifold
