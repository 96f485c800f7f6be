#include "engine/families/continuous/scale.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/families/continuous/posterior.h"
#include "engine/model/limits.h"
#include "engine/numeric/median.h"

namespace lavex::continuous {
namespace {

constexpr std::size_t kCountedMin = 3;

// `scale` is the median of slope / anchor slope, and `shift` that of the distance from the anchor.
std::optional<Frame> medians(const Parameters& parameters, const Frame& coordinate) {
  std::vector<double> weights(parameters.size());
  std::ranges::transform(*parameters.anchors, weights.begin(), &Anchor::weight);
  const std::vector<Vote> votes = countedIndicators(*parameters.roster, weights);
  if (votes.empty()) return std::nullopt;
  std::vector<Weighted> scales;
  std::vector<Weighted> shifts;
  scales.reserve(votes.size());
  shifts.reserve(votes.size());
  for (const auto& [i, weight] : votes) {
    const Anchor& anchor = (*parameters.anchors)[i];
    const Curve curve = parameters.responseIn(i, coordinate).curve;
    const double height = curve.intercept - curve.sharpness * anchor.position;
    scales.push_back({curve.slope / anchor.slope, weight});
    shifts.push_back({(height - anchor.height) / (curve.slope == 0 ? 1e-9 : curve.slope), weight});
  }
  return Frame{weightedMedian(shifts), weightedMedian(scales)};
}

}  // namespace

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

std::vector<Vote> countedIndicators(const Roster& roster, std::span<const double> weights) {
  std::vector<Vote> votes;
  votes.reserve(weights.size());
  const auto addThose = [&](bool areOpen, std::vector<Vote>& to) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0 && roster[i].isOpen() == areOpen) to.push_back({i, weights[i]});
    }
  };
  addThose(true, votes);
  if (votes.size() < kCountedMin) {
    std::vector<Vote> closed;
    addThose(false, closed);
    std::ranges::sort(closed, std::greater(),
                      [&](const Vote& vote) { return roster[vote.indicator].closedRank; });
    votes.insert(votes.end(), closed.begin(), closed.end());
    votes.resize(votes.size() < kCountedMin ? 0 : kCountedMin);
  }
  double heaviest = 0;
  double cap = 0;
  for (const Vote& vote : votes) {
    cap = std::max(cap, std::min(heaviest, vote.weight));
    heaviest = std::max(heaviest, vote.weight);
  }
  for (Vote& vote : votes) vote.weight = std::min(vote.weight, cap);
  return votes;
}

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
