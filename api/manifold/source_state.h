#pragma once

#include <optional>

#include "api/manifold/markets.h"

namespace lavex::manifold {

// What a Manifold market now says about a question that mirrors it.
struct SourceState {
  // Absent if the question matches nothing there.
  std::optional<Estimate> estimate;
  std::optional<Resolution> resolution;
  // Resolved there in a way that gives this question no single answer.
  bool needsResolver = false;
};

SourceState stateOf(const Market& market, const QuestionTerms& terms, Time createdAt);

}  // namespace lavex::manifold
