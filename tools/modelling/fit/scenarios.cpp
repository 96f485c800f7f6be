#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "tools/modelling/fit/fit.h"
#include "tools/modelling/fit/scenario_model.h"

namespace lavex::fit {
namespace {

// Small data is cheap, and has the most local maxima.
int startsFor(const Design& design, std::size_t scenarios) {
  const auto work = static_cast<double>(design.features.values.size() * scenarios);
  return static_cast<int>(std::clamp(1e7 / work, 10.0, 100.0));
}

// The information changes as cases change scenario, so it is measured again ever more rarely.
Optimum maximizeInRounds(const ScenarioModel& model, std::vector<double>& point,
                         int iterationsMax) {
  const auto objective = [&](std::span<const double> at, bool withInformation) {
    return model.evaluation(at, withInformation);
  };
  Optimum optimum;
  for (int round = 2; !optimum.reached && optimum.iterations < iterationsMax; round *= 2) {
    const int done = optimum.iterations;
    optimum = maximize(objective, point, std::min(round, iterationsMax - done));
    optimum.iterations += done;
    round = std::min(round, 64);
  }
  return optimum;
}

void warnOfDoubts(const Design& design, Fit& fit) {
  double patterns = 1;
  for (const Item& item : design.items) {
    const Question& question = *item.question;
    patterns *= question.numeric ? HUGE_VAL : std::max<double>(2, question.choices.size());
  }
  if (static_cast<double>(fit.parameters) >= patterns) {
    fit.warnings.emplace_back(
        "there are more parameters than patterns of answers, so other scenarios fit as well");
  }
  if (fit.starts > 1 && fit.startsAtBest == 1) {
    fit.warnings.emplace_back("only one start reached this maximum, so more --starts may beat it");
  }
}

}  // namespace

Fit fitScenarios(const Cases& cases, std::size_t scenarios, const Search& search) {
  constexpr double kSameHeight = 0.01;
  requireBetween("--classes", static_cast<double>(scenarios), 2, kScenariosMax);
  const Design design(cases);
  if (design.counts.size() < scenarios) {
    files::refuseFile(fmt::format("{} scenarios need as many different cases, and the file has {}",
                                  scenarios, design.counts.size()));
  }
  const ScenarioModel model(design, scenarios);
  analysis::UniformSampler sampler(search.seed);
  Fit fit{.starts = search.starts > 0 ? search.starts : startsFor(design, scenarios)};
  std::vector<double> heights;
  std::vector<double> best;
  for (int start = 0; start < fit.starts; ++start) {
    search.progress(static_cast<double>(start) / fit.starts);
    std::vector<double> point = model.start(sampler);
    const Optimum optimum = maximizeInRounds(model, point, search.iterationsMax);
    heights.push_back(optimum.value);
    if (!best.empty() && optimum.value <= fit.logLikelihood) continue;
    best = std::move(point);
    fit.logLikelihood = optimum.value;
    fit.iterations = optimum.iterations;
    fit.converged = optimum.reached;
  }
  fit.startsAtBest = static_cast<int>(std::ranges::count_if(
      heights, [&](double evaluation) { return evaluation > fit.logLikelihood - kSameHeight; }));
  fit.logLikelihood += cases.logJacobian;
  // The weights sum to 1, and so do a choice's probabilities in each scenario.
  fit.parameters =
      best.size() - 1 - scenarios * std::ranges::count_if(cases.questions, &Question::isChoice);
  model.describe(best, fit);
  warnOfDoubts(design, fit);
  return fit;
}

}  // namespace lavex::fit
