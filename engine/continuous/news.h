#pragma once

#include <optional>
#include <variant>

#include "engine/continuous/posterior.h"
#include "engine/model/binned.h"

// The arithmetic of a news bet along one latent z.
namespace lavex::continuous {

// Where an indicator's estimate stands: the log-odds of YES, or a value's location.
using Level = std::variant<double, Location>;

Level levelOf(const Posterior& z, const Response& response);

// The part `reach` of the way to `estimate`. Refuses one of the wrong kind for `answers`.
Level levelTowards(const Posterior& z, const Response& response, const Answers& answers,
                   const Estimate& estimate, double reach);

// `now`, less `share` times the way from `from` to `to`. Nothing if that is past a limit.
std::optional<Level> levelUndoing(const Level& now, const Level& from, const Level& to,
                                  double share);

struct News {
  // What the new level implies for z.
  Frame drag;
  // The curve that gives the level after that drag.
  Curve dragged;
};

News newsUnder(const Posterior& z, const Response& response, const Level& level);

// The curve with the same slope that gives the level without a drag.
Curve curveAt(const Posterior& z, const Response& response, const Level& level);

// The drag that gives the posterior of z this mean and this multiple of its sd.
inline Frame dragOf(const Posterior& z, double mean, double stretch) {
  return {mean - stretch * z.mean(), stretch};
}

}  // namespace lavex::continuous
