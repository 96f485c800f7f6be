#pragma once

#include "engine/model/mixture.h"

namespace lavex {

// Two legs on equally many equally spaced nodes. The outer mixtures have rows only for the
// indicators that either leg changes. A leg's two mixtures may share a constant factor.
struct CoupledLegs {
  Mixture firstBefore;
  Mixture firstAfter;
  Mixture secondBefore;
  Mixture secondAfter;
  // The first leg's liquidity over the second's: at least 1.
  double weight = 1;
};

// A proven bound on weight * log(firstBefore / firstAfter) + log(secondBefore / secondAfter) over
// all outcomes. An `effort` of 1 allows some 30 ms for splitting the outcomes into
// cells, which stops once the bound is down to `enough`. docs/contributors/netting.md has the
// proof.
double boundCoupledLegs(CoupledLegs legs, double effort, double enough);

}  // namespace lavex
