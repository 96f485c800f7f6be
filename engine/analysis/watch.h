#pragma once

#include <cstddef>
#include <vector>

#include "engine/model/state.h"

namespace lavex {

// What learning one question's answer would tell about the latent.
struct Insight {
  std::size_t indicator = 0;
  // Their mutual information.
  double bits = 0;
  // The part of the uncertainty that the answer is expected to remove, from 0 to 1: of the
  // latents' variance, or of the scenarios' entropy.
  double share = 0;
};

// The unresolved questions, most bits first.
std::vector<Insight> whatToWatch(const State& state);

}  // namespace lavex
