#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/model/state.h"

// The market's belief given more than its evidence: supposed answers, or a condition on the latent.
namespace lavex {

struct Supposition {
  std::size_t indicator = 0;
  // kLeftOut supposes N/A.
  Category value = kLeftOut;
};

// The state that these resolutions would leave; its view() is the what-if. Refuses a question
// that is final or named twice, as "[2].questionId", and an answer it lacks, as "[2].outcome".
StatePtr supposing(const State& state, std::span<const Supposition> suppositions);

struct ConditionalView {
  // Of the condition itself.
  double probability = 0;
  // Each latent's mean and sd given the condition. Empty in a scenario market.
  std::vector<LatentView> latents;
  // One per indicator, given the condition and given its opposite. Either is empty if the market
  // holds that side impossible.
  std::vector<Estimate> given;
  std::vector<Estimate> otherwise;
};

double chanceOf(const State& state, const Condition& condition);
ConditionalView viewGiven(const State& state, const Condition& condition);

}  // namespace lavex
