// A state's result is its prior, plus a swing that all states share, plus a swing of its own. Its
// smoothed polls show that result with a shared and a local error. All of these are normal, so the
// posterior has a closed form.
#include "tools/modelling/polls/errors.h"
#include "tools/modelling/polls/prior.h"
#include "tools/modelling/polls/trends.h"

namespace lavex::polls {
namespace {

// What the polls alone say. The variances add sampling, evolution and bias.
Outlook outlookFromPolls(const Trends& trends, std::size_t state, double knownBias) {
  const auto varianceAt = [](const Level& level, double biasPart) {
    return level.samplingVariance + level.evolutionVariance + biasPart * kBiasVariance;
  };
  return {trends.nation.mean + trends.leans[state].mean - knownBias,
          varianceAt(trends.nation, kSharedPart), varianceAt(trends.leans[state], 1 - kSharedPart)};
}

// How far the polls lie from the priors, on the whole.
struct Gap {
  void add(const Outlook& polled, const Outlook& prior) {
    const double weight = 1 / (polled.localVariance + prior.localVariance);
    precision += weight;
    mean += weight / precision * (polled.margin - prior.margin - mean);
    pollVariance = polled.sharedVariance;
  }

  double mean = 0;
  double precision = 0;
  double pollVariance = 0;
};

Outlook posteriorOf(const std::optional<Outlook>& polled, const Outlook& prior, const Gap& gap) {
  if (gap.precision == 0) return prior;
  // The correction for systematic bias: the gap is part swing and part error of all the polls,
  // in proportion to their variances.
  const double doubt = gap.pollVariance + 1 / gap.precision;
  const double believed = prior.sharedVariance / (prior.sharedVariance + doubt);
  Outlook posterior{prior.margin + believed * gap.mean, believed * doubt, prior.localVariance};
  if (!polled) return posterior;
  const double weight = prior.localVariance / (prior.localVariance + polled->localVariance);
  posterior.margin += weight * (polled->margin - prior.margin - gap.mean);
  posterior.localVariance = weight * polled->localVariance;
  return posterior;
}

std::vector<Outlook> forecastByHierarchy(const Evidence& evidence) {
  const Trends trends(evidence);
  const Prior priors(evidence);
  std::vector<std::optional<Outlook>> polled(evidence.states.size());
  Gap gap;
  for (std::size_t s = 0; s < polled.size(); ++s) {
    if (evidence.states[s].polls.empty()) continue;
    polled[s] = outlookFromPolls(trends, s, evidence.knownBias);
    if (const auto prior = priors.of(evidence.states[s])) gap.add(*polled[s], *prior);
  }
  std::vector<Outlook> outlooks;
  for (std::size_t s = 0; s < polled.size(); ++s) {
    const auto prior = priors.of(evidence.states[s]);
    outlooks.push_back(prior ? posteriorOf(polled[s], *prior, gap) : *polled[s]);
  }
  return outlooks;
}

const Model kHierarchical("hierarchical", kTailProbability, forecastByHierarchy);

}  // namespace
}  // namespace lavex::polls
