#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/numeric/vector.h"
#include "tools/modelling/fit/components.h"
#include "tools/modelling/fit/factor_model.h"
#include "tools/modelling/fit/fit.h"
#include "tools/terminal/layout.h"

namespace lavex::fit {
namespace {

void requireEnoughQuestions(std::size_t questions, std::size_t factors) {
  // Ledermann's bound: with fewer, the loadings outnumber the correlations.
  constexpr std::array<std::size_t, kFactorsMax> kQuestionsMin{3, 5, 6};
  if (questions >= kQuestionsMin[factors - 1]) return;
  files::refuseFile(
      fmt::format("a fit of {} needs {} questions whose answers vary, and the file has {}",
                  terminal::counted(factors, "factor"), kQuestionsMin[factors - 1], questions));
}

// Maximizes on ever finer lattices, until the next one agrees about the optimum's value.
void searchFactors(const FactorModel& model, const Design& design, double tolerance,
                   const Search& search, std::vector<double>& point, Fit& fit) {
  constexpr int kFirstIterations = 8;
  constexpr int kRoundIterations = 100;
  constexpr int kDisagreementsMax = 8;
  Expectation expectation(design);
  Optimum optimum;
  double coarseness = 2.2;
  for (int round = 0, disagreements = 0;; ++round) {
    const Lattice lattice = model.latticeFor(point, coarseness, round % 2 == 1);
    fit.logLikelihood = expectation.survey(model.table(point, lattice));
    const double error = std::abs(fit.logLikelihood - optimum.value);
    fit.converged = optimum.reached && error <= tolerance;
    if (fit.converged || fit.iterations >= search.iterationsMax) return;
    if (optimum.reached && ++disagreements == kDisagreementsMax) {
      fit.warnings.push_back(fmt::format(
          "the questions pin the factors down too sharply to integrate, so the log-likelihood is "
          "only good to about {:.2g}",
          error));
      return;
    }
    int evaluations = 0;
    const auto objective = [&](std::span<const double> at, bool withInformation) {
      search.progress(1 - std::pow(0.97, fit.iterations + ++evaluations));
      return model.evaluation(at, lattice, expectation, withInformation);
    };
    optimum = maximize(objective, point,
                       std::min(round == 0 ? kFirstIterations : kRoundIterations,
                                search.iterationsMax - fit.iterations));
    fit.iterations += optimum.iterations;
    coarseness = round == 0 ? 1.5 : std::max(0.85 * coarseness, 0.4);
  }
}

void rotateLoadings(std::vector<Forecast>& forecasts, std::size_t factors) {
  Rows loadings(forecasts.size(), factors);
  for (std::size_t i = 0; i < forecasts.size(); ++i) {
    std::ranges::copy(forecasts[i].loadings, loadings[i].begin());
  }
  rotateToSimpleStructure(loadings);
  for (std::size_t i = 0; i < forecasts.size(); ++i) {
    std::ranges::copy(loadings[i], forecasts[i].loadings.begin());
  }
}

void warnOfLimits(Fit& fit) {
  const auto held = std::ranges::count_if(fit.forecasts, [](const Forecast& forecast) {
    return std::sqrt(dot(forecast.loadings, forecast.loadings)) > kLoadingMax - 1e-5;
  });
  if (held == 0) return;
  fit.warnings.push_back(fmt::format("the limit of {} holds back the loading of {}", kLoadingMax,
                                     terminal::counted(held, "question")));
}

}  // namespace

Fit fitFactors(const Cases& cases, std::size_t factors, Link link, const Search& search) {
  requireBetween("--factors", static_cast<double>(factors), 1, kFactorsMax);
  Design design(cases);
  requireEnoughQuestions(design.items.size(), factors);
  const Components components = principalComponents(design, factors);
  design.cluster(components.scores, kBatchPatterns);
  const FactorModel model(design, factors, link);
  std::vector<double> point = model.start(components.correlations);

  // A rotation changes no probability.
  Fit fit{.link = link, .parameters = point.size() - factors * (factors - 1) / 2};
  const double tolerance = (factors == 1 ? 5e-7 : 5e-6) * cases.total;
  searchFactors(model, design, tolerance, search, point, fit);
  fit.logLikelihood += cases.logJacobian;
  fit.forecasts = model.forecasts(point);
  rotateLoadings(fit.forecasts, factors);
  warnOfLimits(fit);
  return fit;
}

}  // namespace lavex::fit
