#include "engine/analysis/scorer.h"

#include <algorithm>
#include <limits>

#include "engine/numeric/vector.h"

namespace lavex::analysis {
namespace {

constexpr double kListedOutcomesMax = 4096;
// In additions: a few milliseconds.
constexpr double kScoringWork = 8e6;
constexpr double kSamplesMin = 128;
constexpr double kSamplesMax = 1024;

constexpr std::size_t kQuestionsBeforeNarrowing = 16;
constexpr std::size_t kNodesKeptMin = 24;
// A node this far below the best one is a million times less likely.
constexpr double kLogGapKept = 14;

// What scoring one outcome costs, counting the drawing of each question as 100 additions.
double scoringWork(const Belief& belief) {
  return (belief.unresolved().size() + 1.0) * (belief.nodes() + 100.0);
}

}  // namespace

std::optional<std::vector<Outcome>> fewOutcomes(const Belief& belief) {
  const Mixture& mixture = belief.mixture();
  double count = 1;
  for (const std::size_t i : belief.unresolved()) count *= mixture.categories(i);
  if (count > kListedOutcomesMax ||
      (count > 2 * kSamplesMin && count * scoringWork(belief) > 4 * kScoringWork)) {
    return std::nullopt;
  }
  std::vector<Outcome> outcomes(static_cast<std::size_t>(count),
                                Outcome(mixture.indicators(), kLeftOut));
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    std::size_t digits = index;
    for (const std::size_t i : belief.unresolved()) {
      outcomes[index][i] = static_cast<Category>(digits % mixture.categories(i));
      digits /= mixture.categories(i);
    }
  }
  return outcomes;
}

std::size_t sampleCount(const Belief& belief) {
  return static_cast<std::size_t>(
      std::clamp(kScoringWork / scoringWork(belief), kSamplesMin, kSamplesMax));
}

void Scorer::score(std::span<const Category> outcome) {
  logs_ = belief_->mixture().logWeights;
  first_ = 0;
  end_ = logs_.size();
  const std::span<const std::size_t> questions = belief_->unresolved();
  std::size_t nextNarrowing = kQuestionsBeforeNarrowing;
  for (std::size_t done = 0; done < questions.size(); ++done) {
    if (done == nextNarrowing) {
      narrow();
      nextNarrowing *= 2;
    }
    const std::size_t i = questions[done];
    addScaled(std::span(logs_).subspan(first_, end_ - first_), 1,
              belief_->mixture().row(i, outcome[i]).subspan(first_, end_ - first_));
  }
  logJoint_ = logSumExp(nodeLogs());
}

// Further answers move the posterior towards the likelihood's peak, so both are kept.
void Scorer::narrow() {
  const std::vector<double>& prior = belief_->mixture().logWeights;
  double posteriorPeak = -std::numeric_limits<double>::infinity();
  double likelihoodPeak = posteriorPeak;
  for (std::size_t k = first_; k < end_; ++k) {
    posteriorPeak = std::max(posteriorPeak, logs_[k]);
    likelihoodPeak = std::max(likelihoodPeak, logs_[k] - prior[k]);
  }
  const auto droppable = [&](std::size_t k) {
    return end_ - first_ > kNodesKeptMin && logs_[k] < posteriorPeak - kLogGapKept &&
           logs_[k] - prior[k] < likelihoodPeak - kLogGapKept;
  };
  while (droppable(first_)) ++first_;
  while (droppable(end_ - 1)) --end_;
}

}  // namespace lavex::analysis
