#include "engine/continuous/scale.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/continuous/posterior.h"
#include "engine/model/limits.h"
#include "engine/numeric/median.h"

namespace lavex::continuous {
namespace {

constexpr std::size_t kCountedMin = 3;

// The open indicators that have a say, made up to three by the last ones closed. Empty if there
// are not three.
std::vector<std::size_t> counted(const Parameters& parameters) {
  std::vector<std::size_t> open;
  std::vector<std::size_t> closed;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if ((*parameters.anchors)[i].weight > 0) (parameters.isOpen(i) ? open : closed).push_back(i);
  }
  if (open.size() >= kCountedMin) return open;
  std::ranges::sort(closed, std::greater(),
                    [&](std::size_t i) { return (*parameters.roster)[i].closedRank; });
  open.insert(open.end(), closed.begin(), closed.end());
  open.resize(open.size() < kCountedMin ? 0 : kCountedMin);
  return open;
}

// `scale` is the median of slope / anchor slope, and `shift` that of the distance from the anchor.
std::optional<Frame> medians(const Parameters& parameters, const Frame& coordinate) {
  const std::vector<std::size_t> rows = counted(parameters);
  if (rows.empty()) return std::nullopt;
  double heaviest = 0;
  double cap = 0;
  for (const std::size_t i : rows) {
    const double weight = (*parameters.anchors)[i].weight;
    cap = std::max(cap, std::min(heaviest, weight));
    heaviest = std::max(heaviest, weight);
  }
  std::vector<Weighted> scales;
  std::vector<Weighted> shifts;
  for (const std::size_t i : rows) {
    const Anchor& anchor = (*parameters.anchors)[i];
    const Curve curve = parameters.responseIn(i, coordinate).curve;
    const double height = curve.intercept - curve.sharpness * anchor.position;
    const double weight = std::min(anchor.weight, cap);
    scales.push_back({curve.slope / anchor.slope, weight});
    shifts.push_back({(height - anchor.height) / (curve.slope == 0 ? 1e-9 : curve.slope), weight});
  }
  return Frame{weightedMedian(shifts), weightedMedian(scales)};
}

// How far a ratio to the opening sd lies outside the range, as a number that grows from 0.
double excessOf(double ratio) {
  constexpr double kRounding = 1 + 1e-9;
  return std::max(
      {0.0, 1 / (kScaleRatioMax * kRounding) - ratio, ratio - kScaleRatioMax * kRounding});
}

double scaleExcess(const Parameters& parameters) {
  // A median lies among its values, so one pass usually settles it.
  bool allInside = true;
  for (std::size_t i = 0; i < parameters.size() && allInside; ++i) {
    const Anchor& anchor = (*parameters.anchors)[i];
    allInside = anchor.weight == 0 ||
                excessOf(parameters.inZ(i).slope / (anchor.slope * parameters.opening.sd)) == 0;
  }
  if (allInside) return 0;
  const std::optional<Frame> found = medians(parameters, {});
  return found ? excessOf(found->scale / parameters.opening.sd) : 0;
}

}  // namespace

Frame medianScale(const Parameters& parameters) { return *medians(parameters, parameters.frame); }

Frame displayScale(const Parameters& parameters, const Frame* inU) {
  const double opening = parameters.opening.sd;
  const Frame& frame = parameters.frame;
  const std::optional<Frame> inZ =
      inU != nullptr ? Frame{(inU->shift + frame.shift) / frame.scale, inU->scale * frame.scale}
                     : medians(parameters, {});
  if (!inZ) return {0, opening};
  const double sd = std::clamp(inZ->scale, opening / kScaleRatioMax, opening * kScaleRatioMax);
  return {sd * inZ->shift, sd};
}

bool isDraggable(const Parameters& parameters) {
  std::size_t open = 0;
  for (std::size_t i = 0; i < parameters.size() && open < kCountedMin; ++i) {
    if (parameters.isOpen(i) && (*parameters.anchors)[i].weight > 0) ++open;
  }
  return open == kCountedMin;
}

bool keepsScale(const Parameters& before, const Parameters& after) {
  const double excess = scaleExcess(after);
  return excess == 0 || excess <= scaleExcess(before);
}

Anchor anchorOf(const Response& response, double loading, const Frame& scale) {
  Line line = response.curve.line();
  Anchor anchor;
  double price = 0.5;
  if (response.isBinned()) {
    anchor.position = line.intercept / response.curve.sharpness;
    line.intercept = 0;
  } else {
    price = Posterior::prior(response.link).price(response.link, line);
  }
  anchor.slope = line.slope / scale.scale;
  anchor.height = line.intercept - anchor.slope * scale.shift;
  if (std::abs(loading) >= kLoadingCountedMin) {
    anchor.weight = std::abs(loading) * std::sqrt(price * (1 - price));
  }
  return anchor;
}

}  // namespace lavex::continuous
