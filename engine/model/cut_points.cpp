#include "engine/model/cut_points.h"

#include <algorithm>
#include <utility>

#include "engine/model/limits.h"

namespace lavex {
namespace {

using Knot = CutPoints::Knot;

// The `to` of the point on the line through the knots whose `from` is `value`.
double interpolate(std::span<const Knot> knots, double Knot::* from, double Knot::* to,
                   double value) {
  const auto next = std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, value, {}, from);
  const Knot& low = *(next - 1);
  const Knot& high = *next;
  return low.*to + (value - low.*from) * (high.*to - low.*to) / (high.*from - low.*from);
}

}  // namespace

double CutPoints::Map::cutAt(double position) const {
  return interpolate(knots, &Knot::position, &Knot::cut, position);
}

double CutPoints::Map::positionOf(double cut) const {
  return interpolate(knots, &Knot::cut, &Knot::position, cut);
}

CutPoints::CutPoints(std::vector<Knot> knots, int categories, double floorMass) {
  Map map{std::move(knots), floorMass};
  map.origin = map.cutAt(0);
  for (int edge = 0; edge + 1 < categories; ++edge)
    map.edges.push_back(map.cutAt(edge) - map.origin);
  map_ = std::make_shared<const Map>(std::move(map));
}

void CutPoints::pack(Packed& packed) const {
  packed.integers.push_back(static_cast<std::int32_t>(map_->knots.size()));
  for (const auto& [position, cut] : map_->knots) {
    packed.reals.insert(packed.reals.end(), {position, cut});
  }
  packed.reals.push_back(map_->floorMass);
}

CutPoints CutPoints::unpack(int categories, PackedReader& reader) {
  // Far beyond what any opening gives.
  constexpr double kKnotMax = 1e6, kSlopeMax = 1e7;
  std::vector<Knot> knots(reader.integer(2, categories + 1));
  for (std::size_t k = 0; k < knots.size(); ++k) {
    knots[k] = {reader.real(-kKnotMax, kKnotMax), reader.real(-kKnotMax, kKnotMax)};
    if (k == 0) continue;
    const double run = knots[k].position - knots[k - 1].position;
    const double slope = (knots[k].cut - knots[k - 1].cut) / run;
    const bool rises = run > 1 / kKnotMax && slope > 1 / kSlopeMax && slope < kSlopeMax;
    if (!rises) PackedReader::refuse();
  }
  return {std::move(knots), categories,
          reader.real(0.45 * kAnswerProbabilityMin * categories, kFloorMass)};
}

}  // namespace lavex
