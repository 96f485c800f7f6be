#pragma once

#include <cstddef>
#include <optional>

#include "engine/scoring/summary.h"

namespace lavex::scoring {

// Fewer events can agree by chance, which would show as no error at all.
inline constexpr std::size_t kTestedEventsMin = 10;

// How much lower the first forecaster's mean loss is than the second's.
struct Advantage {
  double mean = 0;
  std::optional<TestResult> pairedT;
  std::optional<TestResult> dieboldMariano;
  std::size_t events = 0;

  // Whether both tests tell the two apart, on events enough to trust them.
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
