#pragma once

#include <cstddef>
#include <optional>

#include "engine/scoring/summary.h"

namespace lavex::scoring {

// How much lower the first forecaster's mean loss is than the second's.
struct Advantage {
  double mean = 0;
  std::optional<TestResult> pairedT;
  std::optional<TestResult> dieboldMariano;

  // Whether both tests tell the two apart.
  bool isSignificant() const;
};

struct Comparison {
  std::size_t events = 0;
  // For the first forecaster over the second.
  LogBayesFactor logBayesFactor;
  Advantage brier;
  Advantage logLoss;
  std::size_t horizon = 1;
};

// Both have the same events, at least one, in order of time. By default the horizon of the
// Diebold-Mariano test is the cube root of their number, plus one.
Comparison compare(const Losses& first, const Losses& second,
                   std::optional<std::size_t> horizon = {});

}  // namespace lavex::scoring
