#include "engine/numeric/link.h"

#include <algorithm>
#include <cmath>

#include "engine/core/checkpoint.h"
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

HWY_INLINE Vec probabilityFrom(Vec t, const Tail& tail) {
  const Vec smaller = tail.factor * tail.decay;
  return hn::IfThenElse(t < splat(0), smaller, splat(1) - smaller);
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
    store(probabilityFrom(t, tail), probability + k, left);
    if (density == nullptr) continue;
    store(tail.decay * (kLink == Link::logit ? tail.factor * tail.factor : peak), density + k,
          left);
  }
}

// The lanes hold lines, since a posterior's nodes are too few to fill many vectors.
template <Link kLink>
void average(std::span<const Line> lines, std::span<const double> nodes, const double* weights,
             double* averages) {
  const double* polynomial = normalTailPolynomial().data();
  for (std::size_t first = 0; first < lines.size(); first += kLanes) {
    const std::size_t left = lines.size() - first;
    double slopes[kLanes] = {}, intercepts[kLanes] = {};
    for (std::size_t lane = 0; lane < std::min(left, kLanes); ++lane) {
      slopes[lane] = lines[first + lane].slope;
      intercepts[lane] = lines[first + lane].intercept;
    }
    Vec sum = splat(0);
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      const Vec t = hn::MulAdd(load(slopes, kLanes), splat(nodes[k]), load(intercepts, kLanes));
      sum = hn::MulAdd(splat(weights[k]), probabilityFrom(t, tailAt<kLink>(t, polynomial)), sum);
    }
    store(sum, averages + first, left);
  }
}

void averageCurvesKernel(Link link, std::span<const Line> lines, std::span<const double> nodes,
                         const double* weights, double* averages) {
  (link == Link::logit ? average<Link::logit> : average<Link::probit>)(lines, nodes, weights,
                                                                       averages);
}

// A tilted line's two terms, each accurate however small it is.
struct TiltTerms {
  Vec no;
  Vec yes;
};

template <Link kLink>
HWY_INLINE TiltTerms tiltTermsAt(const TiltedLine& tilted, Vec node, const double* polynomial) {
  const Vec t = hn::MulAdd(splat(tilted.line.slope), node, splat(tilted.line.intercept));
  const Tail tail = tailAt<kLink>(t, polynomial);
  return {splat(tilted.no) * probabilityFrom(hn::Neg(t), tail),
          splat(tilted.yes) * probabilityFrom(t, tail)};
}

// Factors are multiplied for as long as their product cannot underflow.
template <Link kLink>
void addTiltFactors(std::span<const TiltedLine> lines, std::span<const double> nodes, double sign,
                    double* sums) {
  const double* polynomial = normalTailPolynomial().data();
  while (!lines.empty()) {
    std::size_t count = 0;
    for (double least = 1; count < lines.size() && least > 1e-150; ++count) {
      least *= lines[count].no * lines[count].yes;
    }
    for (std::size_t k = 0; k < nodes.size(); k += kLanes) {
      const std::size_t left = nodes.size() - k;
      const Vec node = load(nodes.data() + k, left);
      Vec product = splat(1);
      for (const TiltedLine& tilted : lines.first(count)) {
        const TiltTerms terms = tiltTermsAt<kLink>(tilted, node, polynomial);
        product = product * (terms.no + terms.yes);
      }
      store(hn::MulAdd(splat(sign), logOf(product), load(sums + k, left)), sums + k, left);
    }
    lines = lines.subspan(count);
  }
}

void addLogTiltFactorsKernel(Link link, std::span<const TiltedLine> lines,
                             std::span<const double> nodes, double sign, double* sums) {
  (link == Link::logit ? addTiltFactors<Link::logit> : addTiltFactors<Link::probit>)(lines, nodes,
                                                                                     sign, sums);
}

template <Link kLink>
void averageParts(const TiltedLine& tilted, std::span<const double> nodes, const double* weights,
                  double* parts) {
  const double* polynomial = normalTailPolynomial().data();
  Vec no = splat(0);
  Vec yes = splat(0);
  for (std::size_t k = 0; k < nodes.size(); k += kLanes) {
    const std::size_t left = nodes.size() - k;
    const TiltTerms terms = tiltTermsAt<kLink>(tilted, load(nodes.data() + k, left), polynomial);
    const Vec share = load(weights + k, left) / (terms.no + terms.yes);
    no = hn::MulAdd(share, terms.no, no);
    yes = hn::MulAdd(share, terms.yes, yes);
  }
  parts[0] = sumOf(no);
  parts[1] = sumOf(yes);
}

void averageTiltedKernel(Link link, const TiltedLine& tilted, std::span<const double> nodes,
                         const double* weights, double* parts) {
  (link == Link::logit ? averageParts<Link::logit> : averageParts<Link::probit>)(tilted, nodes,
                                                                                 weights, parts);
}

void takeNormalLogOddsKernel(double* values, std::size_t count) {
  const double* polynomial = normalTailPolynomial().data();
  for (std::size_t k = 0; k < count; k += kLanes) {
    const Vec t = load(values + k, count - k);
    const Tail tail = tailAt<Link::probit>(t, polynomial);
    const Vec size = logOf(splat(1) / tail.factor - tail.decay) - tail.exponent;
    store(hn::IfThenElse(t < splat(0), hn::Neg(size), size), values + k, count - k);
  }
}

// The probabilities of the categories, before the floor, at one vector of nodes.
class BinMasses {
 public:
  explicit BinMasses(const FlooredBins& bins)
      : bins_(bins), width_(bins.sharpness), edges_(bins.categories - 1) {
    // Around its middle m, a bin holds density(m) * the integral of cosh(m y) exp(-y^2 / 2).
    const double half = width_ / 2;
    double scale = width_ * std::exp(-kLogSqrtTwoPi);
    for (int j = 0; j < kTerms && isNarrow(); ++j) {
      double term = scale;
      for (int i = 0; i < kTerms + 1; ++i) {
        series_[j] += term / (2 * (i + j) + 1);
        term *= -half * half / (2 * (i + 1));
      }
      scale *= half * half / ((2 * j + 1) * (2 * j + 2));
    }
  }

  // The category of a value at this height.
  int categoryAt(double height) const {
    const std::span<const double> cuts = bins_.cuts;
    if (!cuts.empty()) {
      return static_cast<int>(std::ranges::lower_bound(cuts, height / width_) - cuts.begin());
    }
    return static_cast<int>(std::clamp(std::ceil(height / width_), 0.0, 1.0 * edges_));
  }

  // Writes a vector for each category from `first` to `last`, outside which there is no mass.
  HWY_INLINE void fill(Vec height, int first, int last, double* masses) const {
    const auto above = [&](int edge) HWY_ATTR {
      const Vec t = height - splat(width_ * bins_.cut(edge));
      return probabilityFrom(t, tailAt<Link::probit>(t, polynomial_));
    };
    const auto put = [&](int c, Vec mass) HWY_ATTR { store(mass, masses + c * kLanes, kLanes); };
    if (isNarrow()) {
      for (int c = first; c <= last; ++c) put(c, narrowBin(height - splat(width_ * (c - 0.5))));
      if (first == 0) put(0, splat(1) - above(0));
      if (last == edges_) put(last, above(last - 1));
      return;
    }
    Vec atLeast = splat(1);
    for (int c = first; c < last; ++c) {
      const Vec next = above(c);
      put(c, atLeast - next);
      atLeast = next;
    }
    put(last, atLeast);
  }

 private:
  // Up to this width, this many terms are within 1e-16, and cost half as much as a tail.
  static constexpr double kNarrow = 0.5;
  static constexpr int kTerms = 7;

  bool isNarrow() const { return width_ <= kNarrow && bins_.cuts.empty(); }

  HWY_INLINE Vec narrowBin(Vec middle) const {
    const Vec square = middle * middle;
    Vec sum = splat(series_[kTerms - 1]);
    for (int j = kTerms - 2; j >= 0; --j) sum = hn::MulAdd(sum, square, splat(series_[j]));
    return sum * expOf(splat(-0.5) * square);
  }

  FlooredBins bins_;
  double width_;
  int edges_;
  const double* polynomial_ = normalTailPolynomial().data();
  double series_[kTerms] = {};
};

// At each vector of nodes, only the bins within the value's reach differ from the floor.
template <bool kInLogs>
void fillBinRows(const FlooredBins& bins, std::span<const double> nodes, double* rows) {
  const auto written = [](Vec probability)
                           HWY_ATTR { return kInLogs ? logOf(probability) : probability; };
  const BinMasses binMasses(bins);
  const Vec floor = splat(bins.floorMass / bins.categories);
  const Vec least = written(floor);
  double masses[(kBinsMax + 2) * kLanes];
  for (std::size_t k = 0; k < nodes.size(); k += kLanes) {
    const std::size_t left = nodes.size() - k;
    const Vec height = hn::MulAdd(splat(bins.line.slope), load(nodes.data() + k, left, nodes[k]),
                                  splat(bins.line.intercept));
    const int first = binMasses.categoryAt(-maxOf(hn::Neg(height)) - kNormalReach);
    const int last = binMasses.categoryAt(maxOf(height) + kNormalReach);
    binMasses.fill(height, first, last, masses);
    const auto at = [&](int c) { return rows + c * nodes.size() + k; };
    for (int c = 0; c < first; ++c) store(least, at(c), left);
    for (int c = first; c <= last; ++c) {
      const Vec mass = load(masses + c * kLanes, kLanes);
      store(written(hn::MulAdd(splat(1 - bins.floorMass), mass, floor)), at(c), left);
    }
    for (int c = last + 1; c < bins.categories; ++c) store(least, at(c), left);
  }
}

void fillBinsKernel(const FlooredBins& bins, std::span<const double> nodes, bool inLogs,
                    double* rows) {
  (inLogs ? fillBinRows<true> : fillBinRows<false>)(bins, nodes, rows);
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
HWY_EXPORT(averageCurvesKernel);
HWY_EXPORT(addLogTiltFactorsKernel);
HWY_EXPORT(averageTiltedKernel);
HWY_EXPORT(takeNormalLogOddsKernel);
HWY_EXPORT(fillBinsKernel);

void addLogCurves(Link link, std::span<const Line> lines, std::span<const double> nodes,
                  std::span<double> yes, std::span<double> no) {
  checkpoint(lines.size() * nodes.size());
  HWY_DYNAMIC_DISPATCH(addLogCurvesKernel)(link, lines, nodes, yes.data(),
                                           no.empty() ? nullptr : no.data());
}

void evaluateCurve(Link link, Line line, std::span<const double> nodes,
                   std::span<double> probability, std::span<double> density) {
  checkpoint(nodes.size());
  HWY_DYNAMIC_DISPATCH(evaluateCurveKernel)(link, line, nodes, probability.data(),
                                            density.empty() ? nullptr : density.data());
}

void averageCurves(Link link, std::span<const Line> lines, std::span<const double> nodes,
                   std::span<const double> weights, std::span<double> averages) {
  checkpoint(lines.size() * nodes.size());
  HWY_DYNAMIC_DISPATCH(averageCurvesKernel)(link, lines, nodes, weights.data(), averages.data());
}

void addLogTiltFactors(Link link, std::span<const TiltedLine> lines, std::span<const double> nodes,
                       double sign, std::span<double> sums) {
  checkpoint(lines.size() * nodes.size());
  HWY_DYNAMIC_DISPATCH(addLogTiltFactorsKernel)(link, lines, nodes, sign, sums.data());
}

std::array<double, 2> averageTilted(Link link, const TiltedLine& line,
                                    std::span<const double> nodes,
                                    std::span<const double> weights) {
  std::array<double, 2> parts{};
  checkpoint(nodes.size());
  HWY_DYNAMIC_DISPATCH(averageTiltedKernel)(link, line, nodes, weights.data(), parts.data());
  return parts;
}

void takeLogOdds(Link link, std::span<double> values) {
  if (link == Link::logit) return;
  HWY_DYNAMIC_DISPATCH(takeNormalLogOddsKernel)(values.data(), values.size());
}

void fillLogBins(const FlooredBins& bins, std::span<const double> nodes, std::span<double> rows) {
  checkpoint(rows.size());
  HWY_DYNAMIC_DISPATCH(fillBinsKernel)(bins, nodes, true, rows.data());
}

void fillBins(const FlooredBins& bins, std::span<const double> nodes, std::span<double> rows) {
  checkpoint(rows.size());
  HWY_DYNAMIC_DISPATCH(fillBinsKernel)(bins, nodes, false, rows.data());
}

}  // namespace lavex
#endif
