#include "engine/numeric/link.h"

#include <algorithm>
#include <cmath>

#include "engine/numeric/normal.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/link.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

// The smaller of F(t) and 1 - F(t) is factor * decay, where decay = exp(exponent).
struct Tail {
  Vec factor;
  Vec exponent;
  Vec decay;
};

template <Link kLink>
HWY_INLINE Tail tailAt(Vec t, const double* polynomial) {
  const Vec x = hn::Abs(t);
  if constexpr (kLink == Link::logit) {
    const Vec decay = expOf(hn::Neg(x));
    return {splat(1) / (splat(1) + decay), hn::Neg(x), decay};
  } else {
    const Vec inverse = splat(1) / (x + splat(kTailPivot));
    const Vec y = (x - splat(kTailPivot)) * inverse;
    const Vec square = y * y;
    // Two Horner chains, since one alone would wait on its own results.
    Vec even = splat(polynomial[kTailTerms - 2]);
    Vec odd = splat(polynomial[kTailTerms - 1]);
    for (std::size_t power = kTailTerms - 2; power > 0; power -= 2) {
      even = hn::MulAdd(even, square, splat(polynomial[power - 2]));
      odd = hn::MulAdd(odd, square, splat(polynomial[power - 1]));
    }
    const Vec exponent = splat(-0.5) * x * x;
    return {hn::MulAdd(odd, y, even) * inverse, exponent, expOf(exponent)};
  }
}

// Factors are multiplied and exponents added, so a whole group of lines takes one logarithm.
template <Link kLink>
void addLogs(std::span<const Line> lines, std::span<const double> nodes, double* yes, double* no) {
  // A factor is about 0.4 / |t| at least, so this many cannot underflow while |t| < 1e9.
  constexpr std::size_t kGroup = 32;
  const double* polynomial = normalTailPolynomial().data();
  for (std::size_t k = 0; k < nodes.size(); k += kLanes) {
    const std::size_t left = nodes.size() - k;
    const Vec node = load(nodes.data() + k, left);
    for (std::size_t first = 0; first < lines.size(); first += kGroup) {
      Vec yesFactor = splat(1), noFactor = splat(1), yesExponent = splat(0), noExponent = splat(0);
      for (const Line& line : lines.subspan(first, std::min(kGroup, lines.size() - first))) {
        const Vec t = hn::MulAdd(splat(line.slope), node, splat(line.intercept));
        const Tail tail = tailAt<kLink>(t, polynomial);
        const Vec body = hn::NegMulAdd(tail.factor, tail.decay, splat(1));
        const auto yesIsTail = t < splat(0);
        yesFactor = yesFactor * hn::IfThenElse(yesIsTail, tail.factor, body);
        noFactor = noFactor * hn::IfThenElse(yesIsTail, body, tail.factor);
        yesExponent = yesExponent + hn::IfThenElseZero(yesIsTail, tail.exponent);
        noExponent = noExponent + hn::IfThenZeroElse(yesIsTail, tail.exponent);
      }
      store(load(yes + k, left) + (logOf(yesFactor) + yesExponent), yes + k, left);
      if (no != nullptr) store(load(no + k, left) + (logOf(noFactor) + noExponent), no + k, left);
    }
  }
}

template <Link kLink>
void evaluate(Line line, std::span<const double> nodes, double* probability, double* density) {
  const double* polynomial = normalTailPolynomial().data();
  const Vec peak = splat(std::exp(-kLogSqrtTwoPi));
  for (std::size_t k = 0; k < nodes.size(); k += kLanes) {
    const std::size_t left = nodes.size() - k;
    const Vec t =
        hn::MulAdd(splat(line.slope), load(nodes.data() + k, left), splat(line.intercept));
    const Tail tail = tailAt<kLink>(t, polynomial);
    const Vec smaller = tail.factor * tail.decay;
    store(hn::IfThenElse(t < splat(0), smaller, splat(1) - smaller), probability + k, left);
    if (density == nullptr) continue;
    store(kLink == Link::logit ? smaller * tail.factor : peak * tail.decay, density + k, left);
  }
}

void addLogCurvesKernel(Link link, std::span<const Line> lines, std::span<const double> nodes,
                        double* yes, double* no) {
  (link == Link::logit ? addLogs<Link::logit> : addLogs<Link::probit>)(lines, nodes, yes, no);
}

void evaluateCurveKernel(Link link, Line line, std::span<const double> nodes, double* probability,
                         double* density) {
  (link == Link::logit ? evaluate<Link::logit> : evaluate<Link::probit>)(line, nodes, probability,
                                                                         density);
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(addLogCurvesKernel);
HWY_EXPORT(evaluateCurveKernel);

void addLogCurves(Link link, std::span<const Line> lines, std::span<const double> nodes,
                  std::span<double> yes, std::span<double> no) {
  HWY_DYNAMIC_DISPATCH(addLogCurvesKernel)(link, lines, nodes, yes.data(),
                                           no.empty() ? nullptr : no.data());
}

void evaluateCurve(Link link, Line line, std::span<const double> nodes,
                   std::span<double> probability, std::span<double> density) {
  HWY_DYNAMIC_DISPATCH(evaluateCurveKernel)(link, line, nodes, probability.data(),
                                            density.empty() ? nullptr : density.data());
}

}  // namespace lavex
#endif
