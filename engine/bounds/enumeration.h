#pragma once

#include <span>
#include <vector>

#include "engine/model/mixture.h"

namespace lavex {

// coefficient * log P(x) under a mixture.
struct LogTerm {
  const Mixture* mixture = nullptr;
  double coefficient = 1;
};

// How many outcomes there are, over the indicators that have rows in any of the terms.
double countOutcomes(std::span<const LogTerm> terms);

// The exact maximum of the terms' sum over those outcomes. An indicator without rows in a mixture
// is left out of it. It takes a matrix product per term: outcomes * nodes multiplications.
double enumerateMaximum(std::span<const LogTerm> terms);

}  // namespace lavex
