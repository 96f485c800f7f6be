#include "tests/engine/oracle.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace lavex::testing {
namespace {

using Real = long double;
using Likelihood = std::function<Real(double)>;

double phi(double t) { return std::erfc(-t / std::numbers::sqrt2) / 2; }

Real logPhi(double t) {
  if (t > -35) return std::log(phi(t));
  const Real r = 1 / (Real{t} * t);
  const Real series = r * (-1 + r * (3 + r * (-15 + r * (105 + r * (-945 + r * 10395)))));
  return -Real{t} * t / 2 - std::log(-t * std::sqrt(2 * std::numbers::pi)) + std::log1p(series);
}

Real logSigmoid(double t) { return std::min(t, 0.0) - std::log1p(std::exp(-std::abs(t))); }

double bisect(const std::function<double(double)>& rising, double target) {
  double low = -80, high = 80;
  for (int round = 0; round < 62; ++round) {
    const double middle = (low + high) / 2;
    (rising(middle) < target ? low : high) = middle;
  }
  return low;
}

Likelihood yesNoLikelihood(Link link, double price, double loading, Category answer) {
  const double residual = std::sqrt(1 - loading * loading);
  const double sign = answer == kYes ? 1 : -1;
  // The rarer side, which doubles hold more exactly.
  const double rare = std::min(price, 1 - price);
  const double side = price > 0.5 ? -1 : 1;
  if (link == Link::probit) {
    const double threshold = side * bisect(phi, rare);
    return [=](double z) { return logPhi(sign * (loading * z + threshold) / residual); };
  }
  const double slope = 1.702 * loading / residual;
  const auto marginal = [slope](double intercept) {
    double sum = 0;
    for (int k = -300; k <= 300; ++k) {
      sum += std::exp(-k * k / 1800.0) / (1 + std::exp(-slope * k / 30 - intercept));
    }
    return sum / (30 * std::sqrt(2 * std::numbers::pi));
  };
  const double intercept = side * bisect(marginal, rare);
  return [=](double z) { return logSigmoid(sign * (slope * z + intercept)); };
}

Likelihood binnedLikelihood(const Answers& answers, Range range, double loading, Category answer) {
  const auto axis = [answers](double value) {
    return answers.logarithmic ? std::log(value) : value;
  };
  const auto edge = [&](int j) {
    if (answers.kind == AnswerKind::ordered) return j + 0.5;
    return axis(answers.min) + (axis(answers.max) - axis(answers.min)) * j / answers.bins;
  };
  const int categories = answers.categories();
  const double from = answer == 0 ? -1e300 : edge(answer - 1);
  const double to = answer == categories - 1 ? 1e300 : edge(answer);
  const double location = axis(range.median);
  const double scale = (axis(range.high) - axis(range.low)) / (2 * bisect(phi, 0.9));
  return [=](double z) {
    const double centre = location + scale * loading * z;
    const double noise = scale * std::sqrt(1 - loading * loading);
    return std::log(0.01 / categories +
                    0.99 * (phi((to - centre) / noise) - phi((from - centre) / noise)));
  };
}

}  // namespace

double oracleLogProbability(const ModelTerms& terms, std::span<const Category> outcome) {
  std::vector<Likelihood> factors;
  double curvature = 1;
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    if (outcome[i] == kLeftOut) continue;
    const auto& [answers, forecast] = terms.indicators[i];
    const double loading = forecast.loadings[0];
    curvature += 3 * loading * loading / (1 - loading * loading);
    factors.push_back(
        answers.isYesNo()
            ? yesNoLikelihood(std::get<ContinuousTerms>(terms.latent).link,
                              std::get<double>(*forecast.overall), loading, outcome[i])
            : binnedLikelihood(answers, std::get<Range>(*forecast.overall), loading, outcome[i]));
  }
  const auto logIntegrand = [&](double z) {
    Real sum = -Real{z} * z / 2 - std::log(2 * std::numbers::pi_v<Real>) / 2;
    for (const Likelihood& factor : factors) sum += factor(z);
    return sum;
  };
  // A coarse scan finds the stretches that matter, and only those get the fine grid.
  constexpr double kStretch = 0.25;
  std::vector<Real> scan;
  for (int k = -240; k <= 240; ++k) scan.push_back(logIntegrand(k * kStretch));
  const Real top = std::ranges::max(scan);
  const int parts = static_cast<int>(kStretch / std::min(0.02, 0.5 / std::sqrt(curvature))) + 1;
  Real sum = 0;
  for (std::size_t k = 0; k + 1 < scan.size(); ++k) {
    if (std::max(scan[k], scan[k + 1]) < top - 80) continue;
    for (int part = 0; part < parts; ++part) {
      sum += std::exp(logIntegrand((static_cast<double>(k) - 240 + 1.0 * part / parts) * kStretch) -
                      top);
    }
  }
  return static_cast<double>(top + std::log(sum * kStretch / parts));
}

void forEachOutcome(const Roster& known, const std::function<void(const Outcome&)>& visit) {
  Outcome outcome(known.size());
  const std::function<void(std::size_t)> fill = [&](std::size_t i) {
    if (i == known.size()) return visit(outcome);
    for (int c = kLeftOut; c < known[i].answers.categories(); ++c) {
      if (known[i].isDetermined() ? c != known[i].value : c == kLeftOut) continue;
      outcome[i] = static_cast<Category>(c);
      fill(i + 1);
    }
  };
  fill(0);
}

double bruteForceLoss(std::span<const Leg> legs, const Roster& known) {
  double worst = -1e300;
  forEachOutcome(known, [&](const Outcome& outcome) {
    double loss = 0;
    for (const Leg& leg : legs) {
      loss += leg.liquidity *
              (leg.before->logProbability(outcome) - leg.after->logProbability(outcome));
    }
    worst = std::max(worst, loss);
  });
  return worst;
}

}  // namespace lavex::testing
