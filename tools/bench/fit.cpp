#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>

#include "engine/numeric/normal.h"
#include "tools/bench/bench.h"
#include "tools/bench/scratch.h"

namespace lavex::bench {
namespace {

// Only the fit is timed, at mirt's defaults. Its 61 nodes are too few for an exact likelihood, so
// the one printed is that of its estimates on 401.
constexpr std::string_view kMirtFitScript = R"(
suppressMessages(library(mirt))
x <- read.csv(commandArgs(TRUE)[1])
seconds <- system.time(model <- mirt(x, 1, verbose = FALSE))[["elapsed"]]
fine <- mirt(x, 1, pars = mod2values(model), TOL = NaN, quadpts = 401, verbose = FALSE,
             technical = list(theta_lim = c(-8, 8)))
cat(sprintf("[%f, %f]", seconds, extract.mirt(fine, "logLik")))
)";

// Yes/no draws. Each question follows one of the factors, with a loading from 0.3 to 0.9.
std::string drawsAsCsv(std::size_t cases, std::size_t questions, std::size_t factors) {
  std::mt19937_64 random(cases + factors);
  std::uniform_real_distribution<double> uniform;
  std::normal_distribution<double> normal;
  std::vector<double> loadings;
  std::vector<double> thresholds;
  std::string csv;
  for (std::size_t i = 0; i < questions; ++i) {
    loadings.push_back(0.3 + 0.6 * uniform(random));
    thresholds.push_back(normalQuantile(0.05 + 0.9 * uniform(random)));
    csv += fmt::format("q{}{}", i + 1, i + 1 < questions ? ',' : '\n');
  }
  std::vector<double> latents(factors);
  for (std::size_t row = 0; row < cases; ++row) {
    for (double& latent : latents) latent = normal(random);
    for (std::size_t i = 0; i < questions; ++i) {
      const double noise = std::sqrt(1 - loadings[i] * loadings[i]) * normal(random);
      csv += loadings[i] * latents[i % factors] + noise < thresholds[i] ? '1' : '0';
      csv += i + 1 < questions ? ',' : '\n';
    }
  }
  return csv;
}

struct TimedFit {
  // The whole command, from its start to the last line of output.
  TimedFit(const std::string& path, const std::string& flag, const std::string& value) {
    seconds = secondsOf([&] {
      const auto report = nlohmann::json::parse(
          Process({lavexProgram(), "fit", path, flag, value, "--json"}).finish());
      if (!report.at("converged")) throw std::runtime_error("the fit has not converged");
      logLikelihood = report.at("logLikelihood");
    });
  }

  double seconds = 0;
  double logLikelihood = 0;
};

void measureFits(Report& report) {
  constexpr std::size_t kQuestions = 51;
  const std::size_t cases = report.quick() ? 300 : 20'000;
  const ScratchFolder folder;
  const std::string path = folder.write("draws.csv", drawsAsCsv(cases, kQuestions, 1));
  const TimedFit logit(path, "--link", "logit");
  Figure figure{.name = fmt::format("logit fit of {} cases × 51", cases), .value = logit.seconds};
  if (const auto rscript = report.quick() ? std::nullopt : findRWith("mirt")) {
    const auto mirt = nlohmann::json::parse(
        Process({*rscript, folder.write("fit.R", kMirtFitScript), path}).finish());
    report.add({figure.name, figure.value, "s", "mirt", mirt[0].get<double>(), true, 10});
    report.add({.name = "its log-likelihood, less mirt's",
                .value = logit.logLikelihood - mirt[1].get<double>(),
                .unit = "nats",
                .atLeast = 0});
  } else {
    report.add(figure);
    if (!report.quick()) report.skip("against mirt", "R with mirt is absent");
  }
  report.add({"probit", TimedFit(path, "--link", "probit").seconds});
  report.add({"4 scenarios", TimedFit(path, "--classes", "4").seconds});
  if (report.quick()) return;

  const std::string more = folder.write("more.csv", drawsAsCsv(10 * cases, kQuestions, 1));
  report.add({.name = "logit, ten times the cases",
              .value = TimedFit(more, "--link", "logit").seconds,
              .baselineName = "the first fit",
              .baseline = logit.seconds,
              .atMost = 12});
  for (const std::size_t factors : {2, 3}) {
    const std::string draws = folder.write("factors.csv", drawsAsCsv(cases, kQuestions, factors));
    report.add({fmt::format("{} factors", factors),
                TimedFit(draws, "--factors", std::to_string(factors)).seconds});
  }
}

const Suite kFitSuite("fit", "Estimating a market from draws, beside R's mirt", measureFits);

}  // namespace
}  // namespace lavex::bench
