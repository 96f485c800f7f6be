#pragma once

#include <optional>
#include <vector>

#include "engine/continuous/news.h"
#include "engine/factors/belief.h"

// The three things that a move can do to a state.
namespace lavex::factors {

// Takes the displayed latents to `target` by the shortest way, with the open curves fixed on them.
Change dragTo(const Belief& belief, const Cloud& target);

// Sets these curves in z. One that is past a limit stops there.
Change setCurves(const Belief& belief, const std::vector<Change::Override>& curves);

// Moves one estimate as a continuous market would along its slope. The other directions follow by
// their regression on that one.
Change newsOf(const Belief& belief, std::size_t indicator, const continuous::Level& level);

enum class Obstacle : std::uint8_t { none, scale, load };

// Which of the whole market's limits a change would pass.
Obstacle obstacleTo(const Belief& belief, const Change& change);
[[noreturn]] void refuseFor(Obstacle obstacle, std::size_t dimensions);

// `cloud` plus `share` times the way from `from` to `to`, in natural parameters. Nothing if no
// distribution is there.
std::optional<Cloud> naturalSum(const Cloud& cloud, double share, const Cloud& from,
                                const Cloud& to);

}  // namespace lavex::factors
