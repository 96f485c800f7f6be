#include "engine/families/continuous/integrand.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/collateral/bounds/cone.h"
#include "engine/model/binned.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {

Span reachOf(const Response& response, double residuals) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const Curve& curve = response.curve;
  if (!response.isBinned() || curve.slope == 0) return {-kEndless, kEndless};
  const double lastEdge = curve.sharpness * response.cutSpan();
  const auto [from, to] = std::minmax({(-residuals - curve.intercept) / curve.slope,
                                       (residuals + lastEdge - curve.intercept) / curve.slope});
  return {from, to};
}

double gainOf(const Response& response) {
  return std::log(response.categories / response.cuts.floorMass());
}

void Integrand::observe(const Response& response, Category category) {
  if (category == kLeftOut) return;
  roughness_.add(response.link, response.curve.slope);
  if (response.isBinned()) {
    bins_.push_back({response, category});
  } else {
    link_ = response.link;
    if (lines_.empty()) lines_.reserve(16);
    lines_.push_back(category == kYes ? response.curve.line() : -response.curve.line());
  }
}

void Integrand::tiltBy(const TiltedResponse& question) {
  if (question.tilt == nullptr) return;
  roughness_.add(question.response.link, question.response.curve.slope);
  if (tilted_.empty()) tilted_.reserve(64);
  tilted_.push_back(question);
}

std::vector<double> Integrand::logDensity(std::span<const double> nodes) const {
  std::vector<double> logs(nodes.size());
  const double peak = -std::log(prior_.scale) - kLogSqrtTwoPi;
  const double inverseScale = 1 / prior_.scale;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const double z = (nodes[k] - prior_.shift) * inverseScale;
    logs[k] = peak - z * z / 2;
  }
  if (!lines_.empty()) addLogCurves(link_, lines_, nodes, logs);
  for (const auto& [response, category] : bins_) {
    addBinnedRow(response.bins(), category, nodes, logs);
  }
  if (!tilted_.empty()) addLogFactors(tilted_, nodes, 1, logs);
  return logs;
}

std::vector<double> Integrand::logWeights(std::span<const double> nodes, double step) const {
  std::vector<double> logs = logDensity(nodes);
  const double logStep = std::log(step);
  for (double& value : logs) value += logStep;
  return logs;
}

double Integrand::logIntegral() const {
  if (isPrior()) return 0;
  const Grid grid = Grid::covering(support(), roughness_.step());
  return logSumExp(logWeights(grid.nodes(), grid.step));
}

Span Integrand::supportWith(std::span<const Response> unknown) const {
  // Every outcome's posterior lies between those of the two extreme ones.
  Integrand low = *this;
  Integrand high = *this;
  std::vector<Response> binned;
  for (const Response& response : unknown) {
    if (!response.isPresent() || response.curve.slope == 0) continue;
    if (response.isBinned()) {
      binned.push_back(response);
    } else {
      low.observe(response, response.curve.slope > 0 ? kNo : kYes);
      high.observe(response, response.curve.slope > 0 ? kYes : kNo);
    }
  }
  return low.locate(binned).hull(high.locate(binned));
}

// Past one indicator's reach, only those that reach further can still lift the integrand.
double Integrand::lowestPeak(std::span<const Response> binned) const {
  constexpr double kFarOut = 1e4, kResidualsOut = 7;
  const double far = kFarOut * prior_.scale;
  std::vector<double> ends;
  for (const Response& response : binned) {
    const auto [from, to] = reachOf(response, kResidualsOut);
    for (const double end : {from, to}) {
      ends.push_back(std::clamp(end, prior_.shift - far, prior_.shift + far));
    }
  }
  const std::vector<double> logs = logDensity(ends);
  std::vector<std::pair<double, double>> levelsAndGains;
  levelsAndGains.reserve(binned.size());
  for (std::size_t i = 0; i < binned.size(); ++i) {
    levelsAndGains.emplace_back(std::min(logs[2 * i], logs[2 * i + 1]), gainOf(binned[i]));
  }
  std::ranges::sort(levelsAndGains);
  double lowest = -std::numeric_limits<double>::infinity();
  double further = 0;
  for (const auto& [level, gain] : levelsAndGains) {
    lowest = std::max(lowest, level - further);
    further += gain;
  }
  return lowest;
}

// The log density is concave but for the bins, so whatever lies beyond a low sample is lower still.
// That makes it safe to zoom in from a few samples.
Span Integrand::locate(std::span<const Response> binned) const {
  constexpr std::size_t kSamples = 16;
  double drop = kNegligibleDrop + 2;
  for (const Bin& bin : bins_) drop += gainOf(bin.response);
  double gain = 0;
  for (const Response& response : binned) gain += gainOf(response);
  const double lowest = binned.empty() ? 0 : lowestPeak(binned);
  const double radius = prior_.scale * (std::sqrt(2 * drop) + 0.1);
  Span span{prior_.shift - radius, prior_.shift + radius};
  if (isPrior() && gain == 0) return span;

  double peak = -std::numeric_limits<double>::infinity();
  while (true) {
    std::array<double, kSamples> nodes{};
    for (std::size_t k = 0; k < kSamples; ++k) {
      nodes[k] = span.from + span.width() * static_cast<double>(k) / (kSamples - 1);
    }
    const std::vector<double> logs = logDensity(nodes);
    peak = std::max(peak, maximum(logs));
    const double least = std::min(std::clamp(lowest, peak - gain, peak) - drop, maximum(logs));
    const double width = span.width();
    if (logs.front() >= least) span.from -= width / 2;
    if (logs.back() >= least) span.to += width / 2;
    if (span.width() > width) continue;
    std::size_t first = 0;
    std::size_t last = kSamples - 1;
    while (first + 2 < last && logs[first + 1] < least) ++first;
    while (last > first + 2 && logs[last - 1] < least) --last;
    span = {nodes[first], nodes[last]};
    if (span.width() > width / 2) return span;
  }
}

}  // namespace lavex::continuous
