#include "engine/collateral/bounds/likelihoods.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "engine/analysis/futures.h"
#include "engine/families/factors/opening.h"
#include "engine/families/factors/side.h"
#include "engine/families/families.h"
#include "engine/numeric/vector.h"
#include "tools/bench/bench.h"
#include "tools/bench/scratch.h"
#include "tools/bench/workload/random_factors.h"

namespace lavex::bench {
namespace {

// mirt's E-step is its compiled routine for the likelihood of every response pattern. Timing that
// alone leaves out R's preparation of the data, which takes far longer.
constexpr std::string_view kMirtLikelihoodScript = R"(
suppressMessages(library(mirt))
x <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE))
model <- mirt(x, as.integer(commandArgs(TRUE)[2]), verbose = FALSE, TOL = NaN)
theta <- model@Model$Theta
tables <- model@Data$tabdatalong
run <- function() mirt:::Estep.mirt(
  pars = model@ParObjects$pars, tabdata = tables, freq = model@Data$Freq[[1]], Theta = theta,
  prior = model@Internals$Prior[[1]], itemloc = model@Model$itemloc, CUSTOM.IND = integer(),
  wmiss = rep(1, nrow(tables)), Etable = FALSE, omp_threads = 1L)
cat(median(replicate(7, system.time(run())[["elapsed"]])))
)";

std::string patternsAsCsv(const Outcome& outcomes, std::size_t indicators) {
  std::string csv;
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    csv += outcomes[at] == kYes ? '1' : '0';
    csv += (at + 1) % indicators == 0 ? '\n' : ',';
  }
  return csv;
}

// At mirt's default number of nodes: 61 for one latent, and 31 by 31 for two.
void addBesideMirt(Report& report, Figure figure, const Outcome& outcomes, std::size_t indicators,
                   int latents) {
  const auto rscript = report.quick() ? std::nullopt : findRWith("mirt");
  if (rscript) {
    const ScratchFolder folder;
    figure.baselineName = latents == 1 ? "mirt, 61 nodes" : "mirt, 31 × 31 nodes";
    figure.baseline = std::stod(Process({*rscript, folder.write("time.R", kMirtLikelihoodScript),
                                         folder.write("x.csv", patternsAsCsv(outcomes, indicators)),
                                         std::to_string(latents)})
                                    .finish());
    figure.speedup = true;
    figure.atLeast = latents == 1 ? 20 : 10;
  }
  report.add(figure);
  if (!rscript && !report.quick()) report.skip("against mirt", "R with mirt is absent");
}

// The same questions on mirt's default grid, to see how accurate that is.
Mixture onMirtsGrid(const ModelTerms& terms) {
  factors::Nodes nodes;
  for (int node = 0; node < 31 * 31; ++node) {
    const auto [row, column] = std::div(node, 31);
    const factors::Vector& z =
        nodes.points.emplace_back(factors::Vector{0.4 * row - 6, 0.4 * column - 6});
    nodes.logWeights.push_back(-inner(z, z) / 2);
  }
  const double total = logSumExp(nodes.logWeights);
  for (double& logWeight : nodes.logWeights) logWeight -= total;
  const auto roster = openState(terms)->sharedRoster();
  const factors::Parameters parameters =
      factors::openingParameters(std::get<FactorTerms>(terms.latent), roster, terms.indicators);
  return tabulate(nodes, factors::Side(parameters, *roster).unknowns());
}

void measureTwoLatents(Report& report) {
  constexpr std::size_t kIndicators = 50;
  const std::size_t count = report.quick() ? kFuturesMax : 20'000;
  workload::Random random(9);
  const ModelTerms terms = workload::randomFactorTerms(random, 2, {kIndicators});
  const StatePtr state = openState(terms);
  Outcome outcomes;
  while (outcomes.size() < count * kIndicators) {
    for (const Future& future : sampleFutures(*state, {}, kFuturesMax, outcomes.size())) {
      outcomes.insert(outcomes.end(), future.outcome.begin(), future.outcome.end());
    }
  }
  const auto batch = [&] {
    return logProbabilities(state->posterior({}, Fineness::allIndicators), outcomes);
  };
  addBesideMirt(report,
                {.name = fmt::format("two latents: {} outcomes × 50", count),
                 .value = report.secondsPerCall([&] { keep(batch()); })},
                outcomes, kIndicators, 2);

  const auto largestError = [&](const std::vector<double>& logs) {
    double error = 0;
    for (std::size_t index = 0; index < count / 10; ++index) {
      error =
          std::max(error, std::abs(logs[index] - state->logProbability(std::span(outcomes).subspan(
                                                     index * kIndicators, kIndicators))));
    }
    return error;
  };
  report.add({.name = "two latents: largest error",
              .value = 1e9 * largestError(batch()),
              .unit = "e-9",
              .baselineName = "mirt's grid",
              .baseline = 1e9 * largestError(logProbabilities(onMirtsGrid(terms), outcomes)),
              .atMost = 1});
}

void measureOneLatent(Report& report) {
  constexpr std::size_t kIndicators = 51;
  const std::size_t count = report.quick() ? 200 : 20'000;
  const StatePtr state = openState(workload::evenTerms(kIndicators));
  workload::Random random(9);
  Outcome outcomes;
  while (outcomes.size() < count * kIndicators) {
    const Outcome one = workload::randomOutcome(random, *state);
    outcomes.insert(outcomes.end(), one.begin(), one.end());
  }
  const Figure figure{.name = fmt::format("log probabilities of {} outcomes × 51", count),
                      .value = report.secondsPerCall([&] {
                        keep(logProbabilities(state->joint(state->roster()), outcomes));
                      })};
  addBesideMirt(report, figure, outcomes, kIndicators, 1);
}

void measureLikelihoods(Report& report) {
  measureOneLatent(report);
  measureTwoLatents(report);
}

const Suite kLikelihoodSuite("likelihoods", "Many outcomes' log probabilities, beside R's mirt",
                             measureLikelihoods);

}  // namespace
}  // namespace lavex::bench
