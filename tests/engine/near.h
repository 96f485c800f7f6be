#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "engine/core/refusal.h"

// doctest::Approx is too forgiving near zero.
#define CHECK_NEAR(actual, expected, tolerance)                                             \
  do {                                                                                      \
    const double checkedActual = (actual), checkedExpected = (expected);                    \
    CHECK_MESSAGE(std::abs(checkedActual - checkedExpected) <= (tolerance), #actual " is ", \
                  checkedActual, ", off by ", checkedActual - checkedExpected);             \
  } while (false)

namespace lavex::testing {

// The field that `action` is refused for, or its code where it names none.
template <typename Action>
std::string refusalOf(const Action& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.field().empty() ? refusal.code() : refusal.field();
  }
  return "not refused";
}

// How many cases a property test runs: LAVEX_CASES if that is set.
inline int casesOr(int quick) {
  const char* cases = std::getenv("LAVEX_CASES");
  return cases == nullptr ? quick : std::stoi(cases);
}

}  // namespace lavex::testing
