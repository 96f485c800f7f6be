#include "engine/scoring/recalibration.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <utility>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"

namespace lavex::scoring {
namespace {

constexpr int kNewtonStepsMax = 25;
// Newton's method squares the error, so after a step this small it is negligible.
constexpr double kNewtonStepLast = 1e-5;
// Keeps a step finite when all forecasts are the same, or split the outcomes perfectly.
constexpr double kDamping = 1e-9;

double withinLimits(double probability) {
  return std::clamp(probability, kProbabilityMin, kProbabilityMax);
}

double logOddsOf(double probability) {
  return std::log(withinLimits(probability) / (1 - withinLimits(probability)));
}

double chanceAt(double logOdds) { return withinLimits(1 / (1 + std::exp(-logOdds))); }

// What temperature scaling multiplies: a yes/no event's log-odds, or an option's log probability.
double temperedScore(const Claim& claim, bool alone) {
  return alone ? logOddsOf(claim.probability) : std::log(withinLimits(claim.probability));
}

// Replaces an event's scores by its probabilities at the inverse temperature `sharpness`.
void temper(std::span<double> scores, double sharpness) {
  if (scores.size() == 1) {
    scores[0] = chanceAt(sharpness * scores[0]);
    return;
  }
  const double top =
      sharpness * (sharpness > 0 ? std::ranges::max(scores) : std::ranges::min(scores));
  double sum = 0;
  for (double& score : scores) sum += score = std::exp(sharpness * score - top);
  for (double& score : scores) score /= sum;
}

// `correct(event, probabilities)` sets the event's new probabilities.
template <class Correct>
LaterScores judge(const Forecasts& forecasts, std::size_t first, const Correct& correct) {
  LaterScores scores;
  std::vector<double> probabilities;
  std::vector<Claim> claims;
  for (std::size_t event = first; event < forecasts.size(); ++event) {
    claims.assign(forecasts[event].begin(), forecasts[event].end());
    probabilities.resize(claims.size());
    correct(forecasts[event], probabilities);
    for (std::size_t at = 0; at < claims.size(); ++at) claims[at].probability = probabilities[at];
    scores.brier += brierScore(claims);
    scores.logLoss += logLoss(claims);
  }
  const auto count = static_cast<double>(forecasts.size() - first);
  return {scores.brier / count, scores.logLoss / count};
}

template <class Curve>
LaterScores judgeCurve(const Forecasts& forecasts, std::size_t first, const Curve& curve) {
  return judge(forecasts, first, [&](Claims event, std::vector<double>& probabilities) {
    double sum = 0;
    for (std::size_t at = 0; at < event.size(); ++at)
      sum += probabilities[at] = curve(event[at].probability);
    if (event.size() == 1) return;
    for (double& probability : probabilities) probability /= sum;
  });
}

}  // namespace

Platt Platt::fit(Claims claims) {
  std::vector<double> logOdds(claims.size());
  std::ranges::transform(claims, logOdds.begin(), logOddsOf, &Claim::probability);
  // The likelihood curves most at 0, so steps from there do not overshoot.
  Platt platt{0, 0};
  for (int step = 0; step < kNewtonStepsMax; ++step) {
    const double damping = kDamping * static_cast<double>(claims.size());
    double error = 0;
    double errorX = 0;
    double weight = damping;
    double weightX = 0;
    double weightXX = damping;
    for (std::size_t at = 0; at < claims.size(); ++at) {
      const double x = logOdds[at];
      const double chance = 1 / (1 + std::exp(-platt.slope * x - platt.intercept));
      error += claims[at].outcome - chance;
      errorX += (claims[at].outcome - chance) * x;
      weight += chance * (1 - chance);
      weightX += chance * (1 - chance) * x;
      weightXX += chance * (1 - chance) * x * x;
    }
    const double determinant = weight * weightXX - weightX * weightX;
    const double slopeStep = (weight * errorX - weightX * error) / determinant;
    const double interceptStep = (weightXX * error - weightX * errorX) / determinant;
    platt = {platt.slope + slopeStep, platt.intercept + interceptStep};
    if (std::abs(slopeStep) + std::abs(interceptStep) < kNewtonStepLast) break;
  }
  return platt;
}

double Platt::operator()(double probability) const {
  return chanceAt(slope * logOddsOf(probability) + intercept);
}

Isotonic Isotonic::fit(Claims claims) {
  std::vector<std::pair<double, double>> points;
  points.reserve(claims.size());
  for (const Claim& claim : claims) points.emplace_back(claim.probability, claim.outcome);
  boost::sort::pdqsort_branchless(
      points.begin(), points.end(),
      [](const auto& one, const auto& other) { return one.first < other.first; });

  // Pools adjacent violators. Equal forecasts enter as one block.
  struct Block {
    double from, to, hits, count;
  };
  std::vector<Block> blocks;
  for (std::size_t at = 0; at < points.size();) {
    Block block{points[at].first, points[at].first, 0, 0};
    for (; at < points.size() && points[at].first == block.to; ++at, ++block.count) {
      block.hits += points[at].second;
    }
    while (!blocks.empty() &&
           blocks.back().hits * block.count >= block.hits * blocks.back().count) {
      const Block& last = blocks.back();
      block = {last.from, block.to, last.hits + block.hits, last.count + block.count};
      blocks.pop_back();
    }
    blocks.push_back(block);
  }

  const double margin = 1 / static_cast<double>(claims.size() + 2);
  Isotonic curve;
  for (const Block& block : blocks) {
    curve.forecasts.insert(curve.forecasts.end(), {block.from, block.to});
    curve.frequencies.insert(curve.frequencies.end(), 2,
                             std::clamp(block.hits / block.count, margin, 1 - margin));
  }
  return curve;
}

double Isotonic::operator()(double probability) const {
  // A binary search without branches, which no processor could predict here.
  std::size_t above = 0;
  for (std::size_t span = forecasts.size(); span > 1; span -= span / 2) {
    above += static_cast<std::size_t>(forecasts[above + span / 2 - 1] <= probability) * (span / 2);
  }
  above += forecasts[above] <= probability ? 1 : 0;
  if (above == 0) return frequencies.front();
  if (above == forecasts.size()) return frequencies.back();
  const double way =
      (probability - forecasts[above - 1]) / (forecasts[above] - forecasts[above - 1]);
  return frequencies[above - 1] + way * (frequencies[above] - frequencies[above - 1]);
}

double fitTemperature(const Forecasts& forecasts, std::size_t events) {
  std::vector<double> scores;
  scores.reserve(forecasts.between(0, events).size());
  for (std::size_t event = 0; event < events; ++event) {
    const Claims claims = forecasts[event];
    for (const Claim& claim : claims) scores.push_back(temperedScore(claim, claims.size() == 1));
  }

  double sharpness = 0;
  std::vector<double> chances;
  for (int step = 0; step < kNewtonStepsMax; ++step) {
    double gradient = 0;
    double curvature = kDamping * static_cast<double>(events);
    chances = scores;
    for (std::size_t event = 0, start = 0; event < events; start += forecasts[event++].size()) {
      const Claims claims = forecasts[event];
      temper({&chances[start], claims.size()}, sharpness);
      double expected = 0;
      for (std::size_t at = start; const Claim& claim : claims) {
        gradient += claim.outcome * scores[at];
        expected += chances[at] * scores[at];
        curvature += chances[at] * scores[at] * scores[at];
        ++at;
      }
      gradient -= expected;
      curvature -= expected * expected;
    }
    sharpness += gradient / curvature;
    if (std::abs(gradient / curvature) < kNewtonStepLast) break;
  }
  return 1 / sharpness;
}

Recalibration recalibrate(const Forecasts& forecasts, std::size_t fittedEvents) {
  ensure(fittedEvents > 0 && fittedEvents < forecasts.size(), "there are earlier and later events");
  const Claims earlier = forecasts.between(0, fittedEvents);
  Recalibration result{fittedEvents, forecasts.size() - fittedEvents, Platt::fit(earlier),
                       fitTemperature(forecasts, fittedEvents)};
  result.unchanged = judge(forecasts, fittedEvents, [](Claims event, std::vector<double>& same) {
    std::ranges::transform(event, same.begin(), &Claim::probability);
  });
  result.byPlatt = judgeCurve(forecasts, fittedEvents, result.platt);
  result.byIsotonic = judgeCurve(forecasts, fittedEvents, Isotonic::fit(earlier));
  result.byTemperature =
      judge(forecasts, fittedEvents, [&](Claims event, std::vector<double>& chances) {
        for (std::size_t at = 0; at < event.size(); ++at)
          chances[at] = temperedScore(event[at], event.size() == 1);
        temper(chances, 1 / result.temperature);
      });
  return result;
}

}  // namespace lavex::scoring
