#include "engine/families/factors/bounds/stakes.h"

#include <algorithm>
#include <limits>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/bounds/least_likely.h"
#include "engine/families/continuous/bounds/stakes.h"
#include "engine/families/factors/bounds/ball.h"
#include "engine/families/factors/bounds/blocks.h"
#include "engine/families/factors/factor_state.h"
#include "engine/families/factors/fit.h"
#include "engine/families/factors/side.h"

namespace lavex::factors {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kListedOutcomesMax = 4096;
// Twice the integration's error at kPriceAccuracy and at kBoundAccuracy.
constexpr double kEnumerationMargin = 4e-8;
constexpr double kCoarseMargin = 2e-5;
// What curves that were taken to coincide, or to be square, can add.
constexpr double kRoundingMargin = 1e-9;
// An alignment may need this many times the nodes of the two sides by themselves.
constexpr double kAlignmentCostMax = 3;

// Nothing if there are too many outcomes, or too many nodes.
std::optional<double> listedWorst(const Side& top, const Side& bottom) {
  if (bottom.outcomes() > kListedOutcomesMax) return std::nullopt;
  const std::optional<Mixture> below = bottom.mixture(kPriceAccuracy);
  if (!below) return std::nullopt;
  const std::optional<Mixture> above = top.mixture(kPriceAccuracy);
  if (!above) return std::nullopt;
  return enumerateMaximum(std::array{LogTerm{&*above, 1}, LogTerm{&*below, -1}}) +
         kEnumerationMargin;
}

// The drag that most of the unknown curves underwent, if one lattice can hold both sides under it.
Frame alignment(const Side& top, const Side& bottom) {
  std::vector<Match> matches;
  for (std::size_t i = 0; i < top.counts.size(); ++i) {
    const Curve& from = top.parameters->curves[i];
    if (top.isUnknown(i)) matches.push_back({from, bottom.parameters->curves[i], norm(from.slope)});
  }
  const Frame frame = fitFrame(matches, top.parameters->dimensions);
  const double alone = std::max(determinant(top.curvature()), determinant(bottom.curvature()));
  if (!(std::abs(determinant(frame.scale)) > 1e-6) || !(norm(frame.shift) < 1e4)) return {};
  const double together = determinant(upperBoundOf(top.curvature(), bottom.curvature(frame)));
  return together <= kAlignmentCostMax * kAlignmentCostMax * alone ? frame : Frame{};
}

bool isDraggedBy(const Parameters& from, const Parameters& to, const Frame& frame, std::size_t i) {
  return coincide(frame.toZ(from.curves[i]), to.curves[i]);
}

// For a drag that only widens a bare prior: no likelihood is sharper than a normal one with the
// summed curvature, and for that one the worst case has a closed form.
double wideningBound(const Side& top, const Side& bottom, const Frame& frame) {
  const Parameters& from = *top.parameters;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const bool counts = top.isUnknown(i) || (*top.known)[i].value != kLeftOut;
    if (counts && !isDraggedBy(from, *bottom.parameters, frame, i)) return kUnbounded;
  }
  // A little more widening than there is keeps the matrix invertible.
  constexpr double kExtra = 1e-10;
  const Matrix extra =
      propagate(frame.scale, Matrix::identity()) - (1 - kExtra) * Matrix::identity();
  if (!(Spectrum(extra).values[0] > kExtra / 2)) return kUnbounded;
  const Matrix sharpest = Matrix::identity() - inverse(top.curvature());
  const Spectrum spread(extra);
  return std::log(determinant(Matrix::identity() + extra * sharpest)) / 2 +
         inner(frame.shift, spread.with([](double value) { return 1 / value; }) * frame.shift) / 2 +
         1e3 * kExtra;
}

// The shift that takes the open curves of one state to another's, if that is all there is to it.
std::optional<Vector> shiftBetween(const Parameters& from, const Parameters& to) {
  std::vector<Match> matches;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from.isOpen(i)) matches.push_back({from.curves[i], to.curves[i], 1});
  }
  const Frame frame{fitFrame(matches, from.dimensions).shift};
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!from.answers(i).isYesNo() || !isDraggedBy(from, to, from.isOpen(i) ? frame : Frame{}, i))
      return std::nullopt;
  }
  return frame.shift;
}

// log P(x) is concave in the shift, and bends by at most `bend`. So a shift d, others' shift o and
// the opposite of d lose at most (|d| |o| - d . o) / 2 in that measure.
double shiftTripBound(const std::array<const Parameters*, 4>& states) {
  const Parameters& start = *states[0];
  const std::optional<Vector> own = shiftBetween(start, *states[1]);
  const std::optional<Vector> others = own ? shiftBetween(*states[1], *states[2]) : std::nullopt;
  const std::optional<Vector> left = others ? shiftBetween(start, *states[3]) : std::nullopt;
  if (!left || norm(*left - *others) > 1e-12) return kUnbounded;
  Matrix closed = Matrix::identity();
  Matrix open{};
  for (std::size_t i = 0; i < start.size(); ++i) {
    Matrix& sum = start.isOpen(i) ? open : closed;
    sum = sum + outer(start.curves[i].slope, start.curves[i].slope);
  }
  const Matrix bend = closed * inverse(closed + open) * open;
  const double lengths =
      std::sqrt(std::abs(inner(*own, bend * *own) * inner(*others, bend * *others)));
  return (lengths - inner(*own, bend * *others)) / 2 + kEnumerationMargin;
}

// Per unit of liquidity.
double boundLoss(const Parameters& before, const Parameters& after, const Roster& known,
                 FlowNetworkCache& cache) {
  if (const auto blocks = blocksOf(before, after)) {
    double loss = kRoundingMargin;
    for (const Block& block : *blocks)
      loss += continuous::boundLeg({block.before, block.after}, block.part(known));
    return loss;
  }
  const Side top(before, known);
  const Side bottom(after, known);
  if (const auto worst = listedWorst(top, bottom)) return *worst;
  const Frame frame = alignment(top, bottom);
  double loss = flowBound(top, bottom, frame, cache);
  if (loss == kUnbounded)
    loss = std::min(ballBound(top, bottom, frame), ballBound(top, bottom, {})) + kCoarseMargin;
  return std::min(loss, wideningBound(top, bottom, frame));
}

// The four states can also be paired as 0 with 3 and 2 with 1, which for a bet and its opposite
// are the changes that others made in between.
double boundRoundTrip(const std::array<const Parameters*, 4>& states, const Roster& known) {
  if (states[0]->size() != states[2]->size()) return kUnbounded;
  const double shifts = shiftTripBound(states);
  if (shifts < kUnbounded) return shifts;
  FlowNetworkCache unshared;
  return boundLoss(*states[0], *states[3], known, unshared) +
         boundLoss(*states[2], *states[1], known, unshared);
}

// Infinity if every method takes too much memory.
double surpriseOf(const Parameters& parameters, std::size_t firstScored, bool closedOnly) {
  if (const auto blocks = blocksOf(parameters, parameters)) {
    double surprise = kRoundingMargin;
    for (const auto& [members, state, same] : *blocks) {
      const auto first = std::ranges::lower_bound(members, firstScored);
      if (first != members.end())
        surprise += continuous::boundSurprise(*state, first - members.begin(), closedOnly);
    }
    return surprise;
  }
  Side all(parameters, *parameters.roster);
  for (std::size_t i = 0; i < parameters.size() && closedOnly; ++i)
    all.counts[i] = !parameters.isOpen(i);
  Side given = all;
  for (std::size_t i = firstScored; i < parameters.size(); ++i)
    given.counts[i] = (*parameters.roster)[i].isDetermined();
  if (given.counts == all.counts) return 0;
  if (const auto worst = listedWorst(given, all)) return *worst;
  FlowNetworkCache unshared;
  const double byFlow = flowBound(given, all, {}, unshared);
  if (firstScored > 0) return byFlow;
  const std::optional<Mixture> mixture = all.mixture(kBoundAccuracy);
  if (!mixture) return byFlow;
  const Integrand finals = all.finals();
  const Lattice lattice(parameters.dimensions, finals.curvature(), kPayoffAccuracy.spacing);
  return std::min(byFlow, regionOf(finals, lattice, kPayoffAccuracy.drop).logIntegral -
                              leastLogProbability(*mixture) + kCoarseMargin);
}

}  // namespace

double boundLeg(const Leg& leg, const Roster& known) {
  const FactorState& before = FactorState::from(*leg.before);
  return leg.liquidity * boundLoss(before.parameters(), before.sibling(*leg.after).parameters(),
                                   known, before.networks());
}

double boundPair(const Leg& first, const Leg& second, const Roster& known) {
  if (first.liquidity != second.liquidity) return kUnbounded;
  const auto at = [&](const StatePtr& state) {
    return &FactorState::from(*first.before).sibling(*state).parameters();
  };
  return first.liquidity *
         boundRoundTrip({at(first.before), at(first.after), at(second.before), at(second.after)},
                        known);
}

double boundSurprise(const State& state, std::size_t firstScored, bool closedOnly) {
  const Parameters& parameters = FactorState::from(state).parameters();
  const double surprise = surpriseOf(parameters, firstScored, closedOnly);
  if (surprise == kUnbounded) refuseFor(Obstacle::load, parameters.dimensions);
  return surprise;
}

}  // namespace lavex::factors
