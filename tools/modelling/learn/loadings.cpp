#include "tools/modelling/learn/loadings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/model/limits.h"
#include "engine/numeric/link.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/vector.h"
#include "tools/modelling/fit/maximize.h"
#include "tools/modelling/learn/parallel.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kLatentNodes = 81;
constexpr double kLatentReach = 5;
// The standard deviations among the questions' slopes that are tried.
constexpr std::array kSlopeSpreads{0.0, 0.05, 0.1, 0.2, 0.4, 0.8};
// With a common slope, independent errors gain this much log-likelihood one time in a hundred.
constexpr double kEvidenceMin = 2.7;

struct Observation {
  std::size_t question;
  // The probit of the forecast of what happened, and -1 if that was no.
  double probit;
  double sign;
};

using Event = std::vector<Observation>;

// A question's slope is l / sqrt(1 - l²).
struct SlopeLikelihood {
  double value = 0;
  std::vector<double> gradient;
  // The sum over events of the squared gradient.
  std::vector<double> information;
};

SlopeLikelihood likelihoodAt(const std::vector<Event>& events, const std::vector<double>& slopes) {
  std::vector<double> nodes(kLatentNodes);
  std::vector<double> prior(kLatentNodes);
  for (std::size_t node = 0; node < kLatentNodes; ++node) {
    nodes[node] = kLatentReach * (2.0 * static_cast<double>(node) / (kLatentNodes - 1) - 1);
    prior[node] = -nodes[node] * nodes[node] / 2;
  }
  normalizeLogs(prior);
  takeLogs(prior);

  SlopeLikelihood result{0, std::vector<double>(slopes.size()), std::vector<double>(slopes.size())};
  std::vector<double> chances(kLatentNodes);
  std::vector<double> densities(kLatentNodes);
  std::vector<Line> lines;
  for (const Event& event : events) {
    lines.clear();
    for (const auto& [question, probit, sign] : event)
      lines.push_back({sign * slopes[question], probit * std::hypot(1, slopes[question])});
    std::vector<double> posterior = prior;
    addLogCurves(Link::probit, lines, nodes, posterior);
    result.value += normalizeLogs(posterior);
    for (std::size_t at = 0; at < event.size(); ++at) {
      const auto& [question, probit, sign] = event[at];
      evaluateCurve(Link::probit, lines[at], nodes, chances, densities);
      const double shift = probit * slopes[question] / std::hypot(1, slopes[question]);
      double score = 0;
      for (std::size_t node = 0; node < kLatentNodes; ++node) {
        score += posterior[node] * densities[node] / std::max(chances[node], 1e-300) *
                 (sign * nodes[node] + shift);
      }
      result.gradient[question] += score;
      result.information[question] += score * score;
    }
  }
  return result;
}

struct SlopeFit {
  double common = 0;
  std::vector<double> slopes;
  // Laplace's approximation to the log-likelihood with the questions' own slopes integrated out.
  double evidence = 0;
};

// The point holds each question's distance from the common slope in units of `spread`, and then
// that slope.
SlopeFit fitSlopes(const std::vector<Event>& events, std::size_t questions, double spread) {
  const auto slopesAt = [&](std::span<const double> point) {
    std::vector<double> slopes(questions);
    for (std::size_t at = 0; at < questions; ++at) slopes[at] = point.back() + spread * point[at];
    return slopes;
  };
  const auto objective = [&](std::span<const double> point, bool withInformation) {
    const SlopeLikelihood likelihood = likelihoodAt(events, slopesAt(point));
    fit::Evaluation result{likelihood.value, std::vector<double>(point.size())};
    std::vector<double> information(point.size(), 1);
    for (std::size_t at = 0; at < questions; ++at) {
      result.value -= point[at] * point[at] / 2;
      result.gradient[at] = spread * likelihood.gradient[at] - point[at];
      result.gradient.back() += likelihood.gradient[at];
      information[at] += spread * spread * likelihood.information[at];
      information.back() += likelihood.information[at];
    }
    for (std::size_t at = 0; withInformation && at < point.size(); ++at)
      result.information.emplace_back(1, 1).values[0] = information[at];
    return result;
  };
  std::vector<double> point(questions + 1);
  point.back() = 0.5;
  const double height = fit::maximize(objective, point, 100).value;
  SlopeFit result{point.back(), slopesAt(point), height};
  for (const double information : likelihoodAt(events, result.slopes).information)
    result.evidence -= std::log1p(spread * spread * information) / 2;
  return result;
}

}  // namespace

LoadingEstimates estimateLoadings(const std::vector<HeldOutForecast>& forecasts,
                                  std::size_t questions) {
  std::map<std::size_t, Event> byEvent;
  for (const auto& [event, question, probability, happened] : forecasts) {
    const double sign = happened ? 1 : -1;
    byEvent[event].push_back({question, sign * normalQuantile(probability), sign});
  }
  std::vector<Event> events;
  for (auto& [id, event] : byEvent) {
    if (event.size() > 1) events.push_back(std::move(event));
  }
  LoadingEstimates estimates{0, std::vector<double>(questions), events.size()};
  if (events.empty()) return estimates;

  std::vector<SlopeFit> fits(questions > 1 ? kSlopeSpreads.size() : 1);
  inParallel(fits.size(),
             [&](std::size_t at) { fits[at] = fitSlopes(events, questions, kSlopeSpreads[at]); });
  const SlopeFit& best = *std::ranges::max_element(fits, {}, &SlopeFit::evidence);
  const double independent = likelihoodAt(events, std::vector<double>(questions)).value;
  // With a slope for each question, they gain about 1 more for each.
  const double ownSlopesEvidence = best.evidence - static_cast<double>(questions);
  if (std::max(fits[0].evidence, ownSlopesEvidence) < independent + kEvidenceMin) return estimates;

  // The latent's direction is arbitrary, so the common loading is made positive.
  const auto loadingOf = [&](double slope) {
    const double loading = std::copysign(1, best.common) * slope / std::hypot(1, slope);
    return std::clamp(std::round(loading * 1e4) / 1e4, -kLoadingMax, kLoadingMax);
  };
  estimates.common = loadingOf(best.common);
  std::ranges::transform(best.slopes, estimates.byQuestion.begin(), loadingOf);
  return estimates;
}

}  // namespace lavex::learn
