#pragma once

#include <span>

#include "engine/model/roster.h"
#include "engine/numeric/link.h"

namespace lavex::continuous {

// How an indicator follows the latent. A yes/no question comes out YES with probability
// F(slope * z + intercept); another kind lies above edge j with F(... - sharpness * cut j).
struct Curve {
  double slope = 0;
  double intercept = 0;
  double sharpness = 0;

  Line line() const { return {slope, intercept}; }
  // That of the answer which a higher latent makes likelier.
  Line rising() const { return slope > 0 ? line() : -line(); }
  // The natural path from here to `target`.
  Curve towards(const Curve& target, double reach) const;
  // This plus `share` times the way from `from` to `to`.
  Curve plus(double share, const Curve& from, const Curve& to) const {
    return {slope + share * (to.slope - from.slope),
            intercept + share * (to.intercept - from.intercept),
            sharpness + share * (to.sharpness - from.sharpness)};
  }
  bool operator==(const Curve&) const = default;
};

// A mean and a standard deviation.
struct Spread {
  double mean = 0;
  double sd = 1;
};

// The coordinate u = shift + scale * z. A drag changes this and leaves the curves in u alone,
// which is why it is two numbers, and why tables in u outlive it.
struct Frame {
  double shift = 0;
  double scale = 1;

  Curve toZ(const Curve& inU) const {
    return {inU.slope * scale, inU.intercept + inU.slope * shift, inU.sharpness};
  }
  Curve toU(const Curve& inZ) const {
    return {inZ.slope / scale, inZ.intercept - inZ.slope / scale * shift, inZ.sharpness};
  }
  // This frame after the old z becomes `drag.shift + drag.scale * z`.
  Frame then(const Frame& drag) const { return {shift + scale * drag.shift, scale * drag.scale}; }
  bool operator==(const Frame&) const = default;
};

// All that an indicator's likelihood depends on. With no categories, it is left out.
struct Response {
  Curve curve;
  int categories = 0;
  Link link = Link::probit;
  CutPoints cuts;

  bool isPresent() const { return categories > 0; }
  bool isBinned() const { return categories > 2; }
  FlooredBins bins() const { return cuts.bins(curve.line(), curve.sharpness, categories); }
  // From the first edge to the last, in cuts.
  double cutSpan() const { return cuts.atEdge(categories - 2); }
  Response with(const Curve& other) const { return {other, categories, link, cuts}; }
  // Writes log P(category | node), category after category.
  void fillRows(std::span<const double> nodes, std::span<double> rows) const;
  bool operator==(const Response&) const = default;
};

// The market's link applies to yes/no questions; the other kinds are always normal.
inline Response responseOf(const Curve& curve, const Indicator& indicator,
                           Link link = Link::probit) {
  if (indicator.answers.isYesNo()) return {curve, 2, link};
  return {curve, indicator.answers.categories(), Link::probit, indicator.cuts};
}

// slope = unit * loading / sqrt(1 - loading^2), where the unit is 1 for probit and 1.702 for logit.
double slopeOf(Link link, double loading);
double loadingOf(Link link, double slope);
// By about what factor a standard normal latent with this slope widens a curve's own noise.
double noiseUnder(Link link, double slope);

}  // namespace lavex::continuous
