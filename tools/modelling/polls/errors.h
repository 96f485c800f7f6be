#pragma once

#include <numbers>

#include "tools/modelling/polls/evidence.h"

// How far polls are from results. None of this is fitted to the election being forecast.
//
// Shirani-Mehr, Rothschild, Goel and Gelman (2018) studied 4,221 polls of 1998 to 2014. In vote
// share, of which a margin is twice, their root mean square error was 3.5 points, twice what
// sampling explains, and all the polls of one contest were off together by 2 points on average.
namespace lavex::polls {

// A normal error whose mean size is m has the variance m^2 * pi / 2.
inline constexpr double kBiasVariance = 0.04 * 0.04 * std::numbers::pi / 2;
// What is left of one poll's error after that and sampling.
inline constexpr double kMethodVariance = 0.07 * 0.07 - 0.035 * 0.035 - kBiasVariance;
// Per day. Opinion is taken to move at least this fast.
inline constexpr double kDailyVariance = 0.003 * 0.003;
// The part of the bias and of that movement which all states have in common. One election's
// polls cannot measure it, so neither part is favoured.
inline constexpr double kSharedPart = 0.5;
// A normal curve is not trusted further out.
inline constexpr double kTailProbability = 0.001;

// Of a poll about what all the state's polls would say on that day.
inline double varianceOf(const Poll& poll) { return poll.samplingVariance + kMethodVariance; }

}  // namespace lavex::polls
