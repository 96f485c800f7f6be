#pragma once

#include "engine/families/continuous/tilted_response.h"

// A tilted question no longer follows a curve of its link. Its effective curve is the one that it
// most nearly follows, and gives it its loading and its say in the scale.
namespace lavex::continuous {

// The height t at which F(t) has these log-odds.
double heightAt(Link link, double logOdds);

// The effective curve is tangent to the tilted one at the anchor's height. So it has the height
// `offset + ratio * t` where the question's own curve has t. A binned question counts as "above the
// anchor's position?", without its floor. None of this depends on z, so a drag leaves it alone.
struct Tangency {
  double offset = 0;
  double ratio = 1;
  double position = 0;

  static Tangency of(const TiltedResponse& question, double anchorHeight, double anchorPosition);

  template <typename AnyCurve>
  AnyCurve toEffective(const AnyCurve& own) const {
    const double sharpness = own.sharpness / ratio;
    return {ratio * own.slope,
            offset + ratio * own.intercept + (sharpness - ratio * own.sharpness) * position,
            sharpness};
  }
  template <typename AnyCurve>
  AnyCurve toOwn(const AnyCurve& effective) const {
    return Tangency{-offset / ratio, 1 / ratio, position}.toEffective(effective);
  }
};

}  // namespace lavex::continuous
