#pragma once

#include "engine/families/continuous/bounds/cones.h"

// How far cones lie above what real outcomes reach, and the cheap way to bring them closer.
namespace lavex::continuous {

// Lowers the bounds of `cones` where hinges pay, and guesses whether they are then too close to the
// worst case for cells to pay. A wrong guess costs time or slack, never safety. The changed
// indicators must be pinned.
bool tightenCheaply(const Comparison& comparison, Cones& cones);

}  // namespace lavex::continuous
