#pragma once

#include <span>

#include "engine/collateral/loss_bounds.h"
#include "engine/core/money.h"

// Proven bounds on what legs can lose, margin included, given the determined indicators of
// `known`. They leave the charges out, so they can be negative.
namespace lavex {

Money worstLossOf(const Leg& leg, const Roster& known);

// As summedLossBound().
double summedLossOf(std::span<const Leg> legs, const Roster& known, double share);

// Adds the margin for integration error to a bound on these legs.
double withMargin(double loss, std::span<const Leg> legs, const Roster& known);

// Whether a question has become final since the leg was made.
bool hasNewFinals(const Leg& leg, const Roster& known);

// Whether a leg changes many questions, or leaves pending ones behind, so that its bound is slow.
bool needsSearch(const Leg& leg, const Roster& known);

}  // namespace lavex
