#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/families/factors/integrand.h"
#include "engine/model/change.h"
#include "engine/model/packed.h"
#include "engine/model/roster.h"

namespace lavex::factors {

// Where an indicator's curve lay on the displayed axes when it joined. Fixed for good.
struct Anchor {
  // Per opening sd of each latent.
  Vector slope{};
  // At the opening means.
  double height = 0;
  // 0 for an indicator that has no say in the scale.
  double weight = 0;
  // A binned indicator counts as the question "above this cut?".
  double position = 0;
  // The latent that it followed most.
  std::size_t home = 0;
};

// For the open curves, the old z becomes frame.at(z). Its own curves are in the new z.
using Change = LatentChange<Frame, Curve>;

// A factor market's state, as plain data. z is standard normal, and curves are in z.
struct Parameters {
  std::size_t dimensions = 2;
  // The displayed latents count from these means, in these units.
  Vector openingMeans{};
  Vector openingSds{1, 1, 1};
  RosterPtr roster;
  std::vector<Curve> curves;
  std::shared_ptr<const std::vector<Anchor>> anchors;

  std::size_t size() const { return curves.size(); }
  const Answers& answers(std::size_t i) const { return (*roster)[i].answers; }
  bool isOpen(std::size_t i) const { return (*roster)[i].isOpen(); }
  Response response(std::size_t i) const { return response(i, curves[i]); }
  Response response(std::size_t i, const Curve& curve) const {
    return {curve, answers(i).categories(), (*roster)[i].cuts};
  }

  Integrand evidence(Evidence counted) const;
  Parameters after(const Change& change) const;
  // The frame of a change that does not drag.
  static Frame frameKept() { return {}; }

  // The size of the lattice that one outcome needs, as a share of the most that is allowed.
  double load() const;

  void pack(Packed& packed) const;
  // These refuse what no move leads to.
  static Parameters unpack(RosterPtr roster, PackedReader& reader);
  void requirePlausible() const;
  Step packChange(const Change& change) const;
  Change unpackChange(const Step& step) const;
};

}  // namespace lavex::factors
