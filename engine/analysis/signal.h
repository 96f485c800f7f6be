#pragma once

#include <cstddef>
#include <optional>

#include "engine/model/state.h"

namespace lavex {

struct SignalAdvice {
  // The weakest ratio: among the latents, each at its mean, or among the pairs of scenarios.
  double ratio = 0;
  // How many more questions like the present ones would bring it to 1. Empty if no market could
  // hold that many.
  std::optional<std::size_t> moreQuestions;
};

// `measured` is state.signalToNoise().
SignalAdvice adviseOnSignal(const State& state, const SignalToNoise& measured);

}  // namespace lavex
