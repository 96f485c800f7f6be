#include "engine/bounds/likelihoods.h"

#include <fmt/core.h>

#include <string>

#include "engine/model/families.h"
#include "tools/bench/bench.h"
#include "tools/bench/process.h"
#include "tools/workload/random_markets.h"

namespace lavex::bench {
namespace {

// mirt's E-step is its compiled routine for the likelihood of every response pattern. Timing that
// alone leaves out R's preparation of the data, which takes far longer.
constexpr std::string_view kMirtLikelihoodScript = R"(
suppressMessages(library(mirt))
x <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE))
model <- mirt(x, 1, verbose = FALSE, TOL = NaN)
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

void measureLikelihoods(Report& report) {
  constexpr std::size_t kIndicators = 51;
  const std::size_t count = report.quick() ? 200 : 20'000;
  const StatePtr state = openState(workload::evenTerms(kIndicators));
  workload::Random random(9);
  Outcome outcomes;
  while (outcomes.size() < count * kIndicators) {
    const Outcome one = workload::randomOutcome(random, *state);
    outcomes.insert(outcomes.end(), one.begin(), one.end());
  }
  Figure figure{.name = fmt::format("log probabilities of {} outcomes × 51", count),
                .value = report.secondsPerCall([&] {
                  keep(logProbabilities(state->joint(state->roster(), false), outcomes));
                })};
  const auto rscript = report.quick() ? std::nullopt : findRWith("mirt");
  if (rscript) {
    const ScratchFolder folder;
    figure.baselineName = "mirt, 61 nodes";
    figure.baseline =
        std::stod(Process({*rscript, folder.write("time.R", kMirtLikelihoodScript),
                           folder.write("x.csv", patternsAsCsv(outcomes, kIndicators))})
                      .finish());
    figure.speedup = true;
    figure.atLeast = 20;
  }
  report.add(figure);
  if (!rscript && !report.quick()) report.skip("against mirt", "R with mirt is absent");
}

const Suite kLikelihoodSuite("likelihoods", "Many outcomes' log probabilities, beside R's mirt",
                             measureLikelihoods);

}  // namespace
}  // namespace lavex::bench
