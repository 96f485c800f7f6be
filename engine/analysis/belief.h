#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "engine/model/state.h"

// What the parts of the analysis share.
namespace lavex::analysis {

// Uniform numbers in (0, 1) that are the same with every standard library.
class UniformSampler {
 public:
  explicit UniformSampler(std::uint64_t seed) : engine_(seed) {}
  double next() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }

 private:
  std::mt19937_64 engine_;
};

// A state's posterior, with its weights scaled to sum to 1.
class Belief {
 public:
  Belief(const State& state, const Condition& given, Fineness fineness);

  const Mixture& mixture() const { return mixture_; }
  std::size_t nodes() const { return mixture_.nodes(); }
  // Of the condition. At 0 the weights mean nothing.
  double probability() const { return probability_; }
  void requirePossible() const;
  std::span<const double> weights() const { return weights_; }

  // Each latent's mean and sd. Empty if the condition is impossible.
  std::vector<LatentView> latents() const;

  // The questions without an answer.
  std::span<const std::size_t> unresolved() const { return unresolved_; }

  // P(category | node) at each node.
  std::vector<double> chances(std::size_t indicator, int category) const;
  // The node, or the category at a node, whose cumulative probability first reaches `quantile`.
  std::size_t nodeAt(double quantile) const;
  Category categoryAt(std::size_t indicator, std::size_t node, double quantile) const;
  // Draws the unresolved questions at this node. The rest of `outcome` stays.
  void draw(std::size_t node, UniformSampler& sampler, std::span<Category> outcome) const;

 private:
  Mixture mixture_;
  double probability_ = 0;
  std::vector<double> weights_;
  std::vector<double> cumulative_;
  std::vector<std::size_t> unresolved_;
};

// Closed or open, but without even a provisional answer.
inline bool isUnresolved(const Indicator& indicator) {
  return indicator.status == Status::open || indicator.status == Status::closed;
}

// For each scenario, the one under whose name it is shown. Empty in other markets.
std::vector<std::size_t> shownScenarios(const State& state);

}  // namespace lavex::analysis
