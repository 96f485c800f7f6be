#pragma once

#include <optional>
#include <vector>

#include "engine/families/factors/belief.h"

// What a move can do to the parameters.
namespace lavex::factors {

// The drag that takes the model's own posterior to `wanted`, in z, by the shortest way.
Frame dragOf(const Belief& belief, const Moments& wanted);

// Drags, sets `curves` in the new z, and stops at its limit whatever would pass one.
Change composed(const Belief& belief, Change::Kind kind, const Frame& drag,
                const std::vector<Change::Override>& curves);

// For a belief without tilts: takes the displayed latents to `target`, with the open curves fixed
// on them.
Change dragTo(const Belief& belief, const Moments& target);

Change setCurves(const Belief& belief, const std::vector<Change::Override>& curves);

enum class Obstacle : std::uint8_t { none, scale, load };

// Which of the whole market's limits a change would pass.
Obstacle obstacleTo(const Belief& before, const Belief& after);
[[noreturn]] void refuseFor(Obstacle obstacle, std::size_t dimensions);
// Nothing if it would pass one.
std::optional<Change> allowed(const Belief& belief, Change change);

// now - share * (after - before), for beliefs without tilts: of a drag in natural parameters, and
// of a curve on the displayed axis, where others' drags leave it alone. Nothing where that would
// pass a limit. The drag changes nothing where closed questions rule it out.
std::optional<Change> oppositeDrag(const Belief& now, const Belief& before, const Belief& after,
                                   double share);
std::optional<Curve> oppositeCurve(const Belief& now, const Belief& before, const Belief& after,
                                   std::size_t i, double share);

// `moments` plus `share` times the way from `from` to `to`, in natural parameters. Nothing if no
// distribution is there.
std::optional<Moments> naturalSum(const Moments& moments, double share, const Moments& from,
                                  const Moments& to);

}  // namespace lavex::factors
