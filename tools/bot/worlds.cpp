#include "tools/bot/worlds.h"

#include <algorithm>

#include "engine/analysis/scorer.h"
#include "engine/bounds/likelihoods.h"
#include "engine/numeric/vector.h"

namespace lavex::bot {

Worlds::Worlds(const State& belief) : roster_(belief.sharedRoster()) {
  const analysis::Belief posterior(belief, {}, Fineness::allIndicators);
  std::vector<Outcome> outcomes = analysis::fewOutcomes(posterior).value_or(std::vector<Outcome>());
  const bool isSampled = outcomes.empty();
  if (isSampled) {
    outcomes.assign(4 * analysis::sampleCount(posterior), Outcome(belief.size(), kLeftOut));
    analysis::Dice dice(1);
    for (std::size_t j = 0; j < outcomes.size(); ++j) {
      // Evenly spaced quantiles take the latent's own noise out of the sample.
      const double quantile = (static_cast<double>(j) + 0.5) / static_cast<double>(outcomes.size());
      posterior.draw(posterior.nodeAt(quantile), dice, outcomes[j]);
    }
  }
  for (const Outcome& outcome : outcomes) {
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      const Indicator& known = (*roster_)[i];
      outcomes_.push_back(analysis::isUnresolved(known) ? outcome[i] : known.value);
    }
  }
  weights_ = isSampled ? std::vector<double>(outcomes.size())
                       : logProbabilities(belief.joint(*roster_), outcomes_);
  normalizeLogs(weights_);
}

std::vector<double> Worlds::logScores(const State& state) const {
  std::vector<double> scores = logProbabilities(state.joint(*roster_), outcomes_);
  for (double& score : scores) score -= state.logZ();
  return scores;
}

}  // namespace lavex::bot
