#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/families/continuous/curve.h"
#include "engine/families/continuous/integrand.h"
#include "engine/model/change.h"
#include "engine/model/packed.h"
#include "engine/model/roster.h"
#include "engine/model/terms.h"

namespace lavex::continuous {

// Where an indicator's curve lay on the displayed axis when it joined. Fixed for good.
struct Anchor {
  double slope = 0;
  // At the opening mean.
  double height = 0;
  // 0 for an indicator that has no say in the scale.
  double weight = 0;
  // A binned indicator counts as the question "above this cut?".
  double position = 0;
};

// Its frame replaces the state's, and its curves are in that frame's coordinate.
using Change = LatentChange<Frame, Curve>;

// A continuous market's state, as plain data.
struct Parameters {
  ContinuousTerms opening;
  RosterPtr roster;
  Frame frame;
  // Open curves are in the frame's coordinate u, closed ones in z.
  std::shared_ptr<const std::vector<Curve>> curves;
  std::shared_ptr<const std::vector<Anchor>> anchors;

  std::size_t size() const { return roster->size(); }
  const Answers& answers(std::size_t i) const { return (*roster)[i].answers; }
  bool isOpen(std::size_t i) const { return (*roster)[i].isOpen(); }

  Curve inZ(std::size_t i) const { return isOpen(i) ? frame.toZ((*curves)[i]) : (*curves)[i]; }
  Response response(std::size_t i, const Curve& curve) const {
    return responseOf(curve, (*roster)[i], opening.link);
  }
  // In the coordinate of `target`, which is z by default.
  Response responseIn(std::size_t i, const Frame& target = {}) const {
    if (target == Frame{}) return response(i, inZ(i));
    return response(i, isOpen(i) && target == frame ? (*curves)[i] : target.toU(inZ(i)));
  }

  // The prior times the likelihood of the resolved indicators, in z.
  Integrand evidence(Evidence counted) const;
  Parameters after(const Change& change) const;
  // The frame of a change that does not drag.
  Frame frameKept() const { return frame; }
  // `next` is this roster, or that with other statuses.
  Parameters withRoster(RosterPtr next) const;

  // Refuses curves that no move leads to, which would need grids of any size.
  void requirePlausible() const;

  void pack(Packed& packed) const;
  static Parameters unpack(RosterPtr roster, PackedReader& reader);
  Step packChange(const Change& change) const;
  Change unpackChange(const Step& step) const;
};

// Whether u is still precise in this frame. Past that, a move starts a new one.
bool isUsable(const Frame& frame);

}  // namespace lavex::continuous
