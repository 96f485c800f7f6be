#pragma once

#include <optional>
#include <vector>

#include "engine/model/packed.h"
#include "engine/model/tilts.h"

// The stored forms of tilts, which are the same in every family.
namespace lavex {

void packOverlay(const Overlay& overlay, std::size_t indicators, Packed& packed);
Overlay unpackOverlay(const Roster& roster, PackedReader& reader);

// A step that trades shares, and may then make one of a family's own steps.
struct TiltingStep {
  std::vector<Tilts::Change> changes;
  std::optional<Step> ofModel;

  Step pack() const;
  static TiltingStep unpack(const Step& step, const Roster& roster);
};

// Whether the step is one of those, and not a family's own.
bool isTilting(const Step& step);

}  // namespace lavex
