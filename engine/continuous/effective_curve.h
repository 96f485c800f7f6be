#pragma once

#include "engine/continuous/posterior.h"
#include "engine/continuous/tilted_response.h"

// A tilted question no longer follows a curve of its link. Its effective curve is the one that it
// most nearly follows, and gives it its loading and its say in the scale.
namespace lavex::continuous {

// The height t at which F(t) has these log-odds.
double heightAt(Link link, double logOdds);

// For a yes/no question, the effective curve touches the tilted one at the anchor's height. So it
// has the height `offset + ratio * t` where the question's own curve has t.
struct Touch {
  double offset = 0;
  double ratio = 1;

  static Touch of(const TiltedResponse& question, double anchorHeight);

  template <typename AnyCurve>
  AnyCurve toEffective(const AnyCurve& own) const {
    return {ratio * own.slope, offset + ratio * own.intercept};
  }
  template <typename AnyCurve>
  AnyCurve toOwn(const AnyCurve& effective) const {
    return {1 / ratio * effective.slope, (effective.intercept - offset) / ratio};
  }
};

// For a binned question, the effective curve has the same centre, spread and covariance with z
// under this distribution.
Curve matchedCurve(const Posterior& z, const TiltedResponse& question);

}  // namespace lavex::continuous
