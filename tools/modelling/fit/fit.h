#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/exchange/commands.h"
#include "tools/modelling/fit/cases.h"

// A market's parameters by maximum likelihood, from past outcomes or a model's draws.
namespace lavex::fit {

struct Search {
  // From one start.
  int iterationsMax = 2000;
  // For scenarios. 0 chooses by the size of the data.
  int starts = 0;
  std::uint64_t seed = 1;
  // Gets the part done.
  std::function<void(double)> progress = [](double /*done*/) {};
};

struct Fit {
  Link link = Link::probit;
  // The scenarios', largest first. Empty for factors.
  std::vector<double> weights;
  // For each question that varies.
  std::vector<Forecast> forecasts;

  double logLikelihood = 0;
  std::size_t parameters = 0;
  int iterations = 0;
  bool converged = false;
  // For scenarios: how many searches were made, and how many ended at this maximum.
  int starts = 0;
  int startsAtBest = 0;
  // Reasons to trust it less.
  std::vector<std::string> warnings;

  double bic(const Cases& cases) const;
};

// One to three independent normal factors. Choices keep their order: see orderChoices().
Fit fitFactors(const Cases& cases, std::size_t factors, Link link, const Search& search);

// Latent classes.
Fit fitScenarios(const Cases& cases, std::size_t scenarios, const Search& search);

// Without a title or funding, and within a market's limits.
CreateMarket marketOf(const Cases& cases, const Fit& fit);

}  // namespace lavex::fit
