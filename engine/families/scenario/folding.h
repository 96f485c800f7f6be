#pragma once

#include <cstddef>
#include <functional>
#include <numeric>
#include <optional>
#include <vector>

#include "engine/families/scenario/state.h"

namespace lavex::scenarios {

// A proposed scenario with less weight than this is shown inside its parent.
inline constexpr double kShownWeightMin = 0.02;
// Two scenarios are nearly the same within this distance: five points on one yes/no question.
inline constexpr double kAlikeDistance = 0.05;

// Measures how far apart two scenarios are on one question: by the probability of YES, or by a
// value's mean and sd in units of about twice its opening sd, which is the same for a coin. For a
// choice it is half the sum of its probabilities' squared gaps, which is the same for a coin too.
class Metric {
 public:
  Metric(const ScenarioState& state, std::size_t indicator);

  double squaredGap(const Moments& first, const Moments& second) const {
    if (!first.chances.empty()) {
      return std::transform_reduce(first.chances.begin(), first.chances.end(),
                                   second.chances.begin(), 0.0, std::plus(),
                                   [](double p, double q) { return (p - q) * (p - q) / 2; });
    }
    const double mean = first.mean - second.mean;
    const double sd = first.sd - second.sd;
    return meanWeight_ * mean * mean + sdWeight_ * sd * sd;
  }

 private:
  double meanWeight_ = 1;
  double sdWeight_ = 0;
};

// Whether scenario `j` of one state is nearly the same as scenario `k` of another.
bool alike(const ScenarioState& first, std::size_t j, const ScenarioState& second, std::size_t k);

// The scenario that a condition names, if any. Refuses a stretch of a latent.
std::optional<std::size_t> scenarioOf(const Condition& given, std::size_t count);

// Some scenarios, and how the weight is shared among them.
struct Group {
  std::vector<std::size_t> members;
  // One per scenario of the market, 0 outside the group.
  std::vector<double> shares;
  double logWeight = 0;
};

// Which scenarios are shown under their own names, and which inside another's.
class Folding {
 public:
  explicit Folding(const ScenarioState& state);

  const std::vector<double>& logPosterior() const { return logPosterior_; }
  const std::vector<std::size_t>& shown() const { return shown_; }
  std::size_t hostOf(std::size_t scenario) const { return hosts_[scenario]; }
  bool isShown(std::size_t scenario) const { return hosts_[scenario] == scenario; }
  // A name stands for its own scenario and for those that are folded into it.
  bool covers(std::size_t name, std::size_t scenario) const {
    return scenario == name || hosts_[scenario] == name;
  }
  Group groupOf(std::size_t name) const;
  Group everyone() const;

  // The names that a list of `size` values speaks of: the shown scenarios, or else all of them.
  std::vector<std::size_t> namesFor(std::size_t size) const;
  // A new question's curves. Folded scenarios that the forecast leaves out take their hosts'.
  Curves curvesOf(const Answers& answers, Form form, const Forecast& forecast) const;

 private:
  Group gather(std::vector<std::size_t> members) const;

  std::vector<double> logPosterior_;
  std::vector<std::size_t> hosts_;
  std::vector<std::size_t> shown_;
};

}  // namespace lavex::scenarios
