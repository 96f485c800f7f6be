#include "engine/continuous/ratio.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/bounds/cells.h"
#include "engine/bounds/enumeration.h"
#include "engine/bounds/rivals.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

constexpr double kNoBound = std::numeric_limits<double>::infinity();

// The cones of one comparison on one grid.
struct Cones {
  Grid grid;
  std::vector<Cell> cells;
  double bound = -kNoBound;
  double extreme = -kNoBound;
  bool contained = true;
};

class RatioBound {
 public:
  RatioBound(const Side& numerator, const Side& denominator)
      : numerator_(numerator),
        denominator_(denominator),
        common_(numerator.unknown),
        pinsChanged_(differInFew(numerator, denominator)) {
    for (std::size_t i = 0; i < common_.size(); ++i) {
      const Response& response = denominator.unknown[i];
      outcomes_ = std::min(outcomes_ * std::max(response.categories, 1), 1e30);
      anyBinned_ |= response.isBinned();
      if (common_[i] == response) continue;
      changed_.push_back(i);
      common_[i] = {};
    }
  }

  double compute(EnvelopeCache& cache) const {
    Cones cones = firstCones(cache);
    // With yes/no questions, a cone's extremes are real outcomes.
    const bool extremesAreReal = pinsChanged_ && std::ranges::none_of(common_, &Response::isBinned);
    const bool worstIsExtreme =
        cones.bound <= cones.extreme + 1e-11 * (1 + std::abs(cones.extreme));
    if (worstIsExtreme && extremesAreReal) return cones.bound;
    const bool mustBeExact = outcomes_ <= kExactOutcomesMax;
    if (pinsChanged_ && !mustBeExact && looksTight(cones, worstIsExtreme)) return cones.bound;
    return std::min(cones.bound, refined(cones));
  }

 private:
  static constexpr double kExactOutcomesMax = 4096;
  // In multiplications: about a millisecond.
  static constexpr double kEnumerationWorkMax = 1.5e7;

  Cones firstCones(EnvelopeCache& cache) const {
    const double step = ladderStep(std::min(numerator_.step(), denominator_.step()));
    // Where the likelihood is log-concave, the cones themselves show whether a grid is wide enough.
    if (pinsChanged_ && !anyBinned_ && numerator_.known.isLogConcave()) {
      if (const auto envelope = cache.reuse(common_, step)) {
        Cones cones = conesOn(envelope->grid, *envelope);
        if (cones.contained) return cones;
      }
    }
    const Grid grid = gridFor(step);
    return conesOn(grid, *cache.covering(common_, grid));
  }

  // Cutting the denominator short only loosens the bound, so it gets what the work limit leaves.
  Grid gridFor(double step) const {
    const Span needed = numerator_.support();
    const Span wanted = denominator_.support();
    const double room = step * kTableMax / static_cast<double>(denominator_.rows() + 100);
    const double spare = std::max(room - needed.width(), 0.0) / 2;
    return Grid::covering(needed.hull({std::max(wanted.from, needed.from - spare),
                                       std::min(wanted.to, needed.to + spare)}),
                          step);
  }

  // One cone for each outcome of the changed indicators if they are few, and else one for all.
  Cones conesOn(const Grid& grid, const Envelope& envelope) const {
    const std::vector<double> nodes = grid.nodes();
    const auto from = grid.first - envelope.grid.first;
    const auto to = from + static_cast<std::int64_t>(grid.count) - 1;
    Cell all{.cone = {{envelope.lo.begin() + from, envelope.lo.begin() + to},
                      {envelope.hi.begin() + from, envelope.hi.begin() + to},
                      std::vector<double>(grid.count)}};
    all.allowed.reserve(common_.size());
    for (const Response& response : denominator_.unknown) {
      all.allowed.push_back({0, static_cast<Category>(response.categories)});
    }
    addRow(all.cone, numerator_.known.logDensity(nodes), denominator_.known.logDensity(nodes));
    Cones cones{grid};
    cones.cells.push_back(std::move(all));
    for (const std::size_t i : changed_) {
      std::vector<double> above(denominator_.unknown[i].categories * grid.count);
      std::vector<double> below(above.size());
      numerator_.unknown[i].fillRows(nodes, above);
      denominator_.unknown[i].fillRows(nodes, below);
      if (pinsChanged_) {
        cones.cells = pinned(cones.cells, i, above, below);
      } else {
        addAnyRow(cones.cells[0].cone, above, below);
      }
    }
    boundCells(cones);
    return cones;
  }

  // A cell whose ratio stays below another's extreme at every node cannot be the worst.
  void boundCells(Cones& cones) const {
    const double ceiling = wideningBound();
    for (Cell& cell : cones.cells) cell.bound = maximum(cell.cone.logRatio);
    std::ranges::sort(cones.cells, std::greater(), &Cell::bound);
    for (Cell& cell : cones.cells) {
      if (anyBinned_ && cell.bound <= cones.extreme) break;
      const ConeBound found = boundCone(cell.cone, cones.extreme, ceiling);
      cell.adopt(found);
      cones.bound = std::max(cones.bound, found.bound);
      cones.extreme = std::max(cones.extreme, found.extreme);
      cones.contained &= found.contained;
    }
  }

  static void addRow(Cone& cone, std::span<const double> above, std::span<const double> below) {
    for (std::size_t k = 0; k < cone.lo.size(); ++k) cone.lo[k] += above[k + 1] - above[k];
    for (std::size_t k = 0; k < cone.hi.size(); ++k) cone.hi[k] += above[k + 1] - above[k];
    for (std::size_t k = 0; k < above.size(); ++k) cone.logRatio[k] += above[k] - below[k];
  }

  // Allows for whichever of an indicator's rows is worst, node by node.
  static void addAnyRow(Cone& cone, std::span<const double> above, std::span<const double> below) {
    addStepLimits(above, 1, cone.lo, cone.hi);
    std::vector<double> most(cone.logRatio.size(), -kNoBound);
    for (std::size_t at = 0; at < above.size(); at += most.size()) {
      for (std::size_t k = 0; k < most.size(); ++k) {
        most[k] = std::max(most[k], above[at + k] - below[at + k]);
      }
    }
    addScaled(cone.logRatio, 1, most);
  }

  static std::vector<Cell> pinned(const std::vector<Cell>& cells, std::size_t indicator,
                                  std::span<const double> above, std::span<const double> below) {
    const std::size_t count = cells[0].cone.logRatio.size();
    std::vector<Cell> result;
    result.reserve(cells.size() * above.size() / count);
    for (const Cell& cell : cells) {
      for (std::size_t c = 0; c * count < above.size(); ++c) {
        Cell& child = result.emplace_back(cell);
        child.allowed[indicator] = {static_cast<Category>(c), 1};
        addRow(child.cone, above.subspan(c * count, count), below.subspan(c * count, count));
      }
    }
    return result;
  }

  // For a drag that widens a bare prior: no likelihood is sharper than a normal curve with the
  // summed curvature, and for that one the worst case has a closed form.
  double wideningBound() const {
    const Frame& from = numerator_.known.prior();
    const Frame& to = denominator_.known.prior();
    if (!changed_.empty() || !denominator_.known.isPrior() || to.scale <= from.scale) {
      return kNoBound;
    }
    double curvature = 1e-30;
    for (const Response& member : common_) {
      curvature += member.curve.slope * member.curve.slope / (member.link == Link::logit ? 4 : 1);
    }
    const double extra = to.scale * to.scale - from.scale * from.scale;
    const double shift = to.shift - from.shift;
    return std::log1p(extra / (from.scale * from.scale + 1 / curvature)) / 2 +
           shift * shift / (2 * extra);
  }

  // A guess at whether refining would pay. A wrong one costs time or slack, never safety.
  bool looksTight(const Cones& cones, bool worstIsExtreme) const {
    constexpr double kSlackAccepted = 0.05, kBinnedSlackAccepted = 0.2;
    // At the full step the greatest curvature bends by 0.73, and real outcomes reach about half.
    constexpr double kBinnedBend = 0.4;
    // With this many, the floor no longer keeps real outcomes far from a cone's extremes.
    constexpr std::ptrdiff_t kBinnedPlenty = 24;
    const Cell& worst = *std::ranges::max_element(cones.cells, {}, &Cell::bound);
    const auto binned = std::ranges::count_if(common_, &Response::isBinned);
    const auto isNear = [&](double reached, double slack) {
      return cones.bound - reached <= slack * std::abs(cones.bound);
    };
    if (binned >= kBinnedPlenty && worstIsExtreme) return true;
    if (binned > 0 && worstIsExtreme) {
      return isNear(tailLogRatio(cones.grid, worst, 1), kBinnedSlackAccepted) ||
             isNear(tailLogRatio(cones.grid, worst, -1), kBinnedSlackAccepted);
    }
    if (binned > 0) {
      const double steps = cones.grid.step / numerator_.step();
      return isNear(bellLogRatio(worst.cone, worst.peak, kBinnedBend * steps * steps),
                    kBinnedSlackAccepted);
    }
    return isNear(std::max(cones.extreme, blendedLogRatio(worst.cone, worst.peak)), kSlackAccepted);
  }

  // For the outcome in which all that is not pinned comes out as high, or as low, as it can.
  double tailLogRatio(const Grid& grid, const Cell& cell, double direction) const {
    const auto logProbability = [&](const Side& side) {
      Integrand integrand = side.known;
      for (std::size_t i = 0; i < side.unknown.size(); ++i) {
        const Response& response = side.unknown[i];
        if (!response.isPresent()) continue;
        const auto [first, count] = cell.allowed[i];
        integrand.observe(
            response, static_cast<Category>(direction * response.curve.slope > 0 ? first + count - 1
                                                                                 : first));
      }
      return logSumExp(integrand.logDensity(grid.nodes()));
    };
    return logProbability(numerator_) - logProbability(denominator_);
  }

  // Small markets can afford more passes over their table, and the largest stay within a second.
  double cellWork(const Grid& grid) const {
    const double passes = anyBinned_ || pinsChanged_ ? 12 : 50;
    return std::clamp(passes * static_cast<double>(grid.count * denominator_.rows()),
                      anyBinned_ ? 3e6 : 3e5, 1.5e8);
  }

  double refined(Cones& cones) const {
    // These were only shown to lie below an extreme that no outcome may reach.
    if (anyBinned_) {
      for (Cell& cell : cones.cells) cell.adopt(boundCone(cell.cone, -kNoBound, cell.bound));
    }
    std::size_t first = 0;
    std::size_t end = cones.grid.count;
    if (pinsChanged_) {
      std::swap(first, end);
      for (const Cell& cell : cones.cells) {
        first = std::min(first, cell.offset);
        end = std::max(end, cell.offset + cell.cone.logRatio.size());
      }
    }
    const Grid grid{cones.grid.step, cones.grid.first + static_cast<std::int64_t>(first),
                    end - first};
    if (grid.count * denominator_.rows() > kTableMax) return kNoBound;
    const Mixture above = numerator_.tabulate(grid, denominator_);
    const Mixture below = denominator_.tabulate(grid, denominator_);
    if (outcomes_ <= kExactOutcomesMax ||
        outcomes_ * grid.count <= kEnumerationWorkMax * (anyBinned_ ? 8 : 1)) {
      return enumerateMaximum(std::array{LogTerm{&above, 1}, LogTerm{&below, -1}}, false);
    }
    for (Cell& cell : cones.cells) cell.offset -= first;
    const double bound = refineCells(above, below, std::move(cones.cells), cellWork(grid));
    // Below this, what the rivals overcount outweighs what they gain.
    constexpr double kRivalsWorthwhile = 5;
    const bool triesRivals = anyBinned_ && !pinsChanged_ && bound > kRivalsWorthwhile;
    return triesRivals ? std::min(bound, boundByRivals(above, below)) : bound;
  }

  const Side& numerator_;
  const Side& denominator_;
  // By indicator: those that are the same on both sides.
  std::vector<Response> common_;
  bool pinsChanged_;
  std::vector<std::size_t> changed_;
  double outcomes_ = 1;
  bool anyBinned_ = false;
};

Side withoutUnknownBins(Side side) {
  std::ranges::replace_if(side.unknown, &Response::isBinned, Response{});
  return side;
}

}  // namespace

double boundLogRatio(const Side& numerator, const Side& denominator, EnvelopeCache& cache) {
  const double bound = RatioBound(numerator, denominator).compute(cache);
  // A cone lets a binned likelihood climb without end, but the floor caps what it can add.
  double gain = 0;
  for (const Response& response : denominator.unknown) {
    if (response.isBinned()) gain += gainOf(response);
  }
  if (gain == 0 || bound <= gain) return bound;
  EnvelopeCache unshared;
  return std::min(bound, gain + boundLogRatio(withoutUnknownBins(numerator),
                                              withoutUnknownBins(denominator), unshared));
}

// Closed curves are the same on both sides, so the loss is a ratio of joint probabilities. N/A
// sums both over an indicator's answers, so it is never the worst case.
double boundLoss(const Parameters& before, const Parameters& after, const Roster& known,
                 EnvelopeCache& cache) {
  const Side numerator = Side::of(before, before.frame, known);
  const Side denominator = Side::of(after, after.frame, known);
  if (areFramesClose(before.frame, after.frame) && differInFew(numerator, denominator)) {
    return boundLogRatio(numerator, denominator, cache);
  }
  double bound = kNoBound;
  for (const Frame& frame : alignments(before, after, known)) {
    EnvelopeCache unshared;
    bound = std::min(bound, boundLogRatio(numerator, Side::of(after, frame, known), unshared));
  }
  return bound;
}

}  // namespace lavex::continuous
