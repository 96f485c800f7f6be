#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/model/packed.h"
#include "engine/numeric/link.h"

namespace lavex {

// This share of a binned question's probability is spread evenly over its categories, so stakes
// stay moderate. It is less where the question opens with a rarer category than that would allow.
inline constexpr double kFloorMass = 0.01;

// Where a binned question's edges lie on its normal value, as in Samejima's graded response model.
// They are fixed when it joins a market. A rising, piecewise linear map takes each position (see
// Answers) to its cut, and position 0 to 0. A copy shares it.
class CutPoints {
 public:
  struct Knot {
    double position = 0;
    // Up to a constant.
    double cut = 0;

    bool operator==(const Knot&) const = default;
  };

  // Evenly spaced: each position is its own cut.
  CutPoints() = default;
  // Through two knots or more, and straight on beyond the outer ones.
  CutPoints(std::vector<Knot> knots, int categories, double floorMass = kFloorMass);

  bool isEven() const { return !map_; }
  double at(double position) const {
    return map_ ? map_->cutAt(position) - map_->origin : position;
  }
  double positionOf(double cut) const { return map_ ? map_->positionOf(cut + map_->origin) : cut; }
  double atEdge(int edge) const { return map_ ? map_->edges[edge] : edge; }
  double floorMass() const { return map_ ? map_->floorMass : kFloorMass; }

  // Those of a question with these cut points, which must outlive them.
  FlooredBins bins(Line line, double sharpness, int categories) const {
    return {line, sharpness, categories, floorMass(),
            map_ ? map_->edges : std::span<const double>()};
  }

  // For uneven ones.
  void pack(Packed& packed) const;
  static CutPoints unpack(int categories, PackedReader& reader);

  bool operator==(const CutPoints& other) const {
    return map_ == other.map_ || (map_ && other.map_ && *map_ == *other.map_);
  }

 private:
  struct Map {
    std::vector<Knot> knots;
    double floorMass = 0;
    // cutAt(0)
    double origin = 0;
    std::vector<double> edges;

    double cutAt(double position) const;
    double positionOf(double cut) const;
    bool operator==(const Map&) const = default;
  };

  std::shared_ptr<const Map> map_;
};

}  // namespace lavex
