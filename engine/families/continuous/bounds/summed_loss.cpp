#include "engine/families/continuous/bounds/summed_loss.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "engine/collateral/bounds/shared_cells.h"
#include "engine/families/continuous/bounds/leg_table.h"
#include "engine/numeric/relaxation.h"

namespace lavex::continuous {
namespace {

struct Resolution {
  std::size_t nodes = 0;
  std::size_t cuts = 0;
  std::vector<double> multipliers;

  // In values read, for each value of a leg's table.
  double passes() const { return static_cast<double>(12 + cuts * multipliers.size()); }
};

// The finest that `work` pays for, in values read for each row of the tables.
Resolution resolutionFor(double work) {
  const std::array<Resolution, 6> choices{{{512, 39, {0.25, 0.5, 0.7, 0.85, 1, 1.2, 1.4, 2, 3}},
                                           {256, 23, {0.5, 0.7, 0.85, 1, 1.2, 1.5, 2}},
                                           {128, 15, {0.55, 0.85, 1.25}},
                                           {96, 11, {0.7, 1.1}},
                                           {64, 9, {0.7, 1.1}},
                                           {32, 5, {0.7, 1.2}}}};
  const auto isPaidFor = [work](const Resolution& choice) {
    return static_cast<double>(choice.nodes) * choice.passes() <= work;
  };
  return *std::find_if(choices.begin(), choices.end() - 1, isPaidFor);
}

// Each indicator's mean curve in z, over the states before the legs.
Side averageSide(std::span<const LegParameters> legs, const Roster& known) {
  Parameters average = std::ranges::max_element(legs, {}, [](const LegParameters& leg) {
                         return leg.before.size();
                       })->before;
  std::vector<Curve> curves(average.size());
  std::vector<double> counts(average.size());
  for (const LegParameters& leg : legs) {
    for (std::size_t i = 0; i < leg.before.size(); ++i) {
      curves[i] = curves[i].towards(leg.before.inZ(i), 1 / ++counts[i]);
    }
  }
  average.frame = {};
  average.curves = std::make_shared<const std::vector<Curve>>(std::move(curves));
  return Side::of(average, {}, known);
}

class SummedLoss {
 public:
  SummedLoss(const Side& reference, const Resolution& resolution, std::size_t legs)
      : reference_(reference),
        legs_(static_cast<double>(legs)),
        resolution_(resolution),
        support_(reference.support()),
        grid_(Grid::covering(support_,
                             support_.width() / static_cast<double>(24 + 8 * resolution.cuts))),
        cells_(reference.tabulate(grid_, reference), resolution.cuts, resolution.multipliers),
        categories_(reference.unknown.size()) {
    std::ranges::transform(reference.unknown, categories_.begin(), &Response::categories);
  }

  // False once the work runs out.
  bool add(const LegParameters& leg, const Roster& known) {
    const LegEnd before = LegEnd::of(leg.before, leg.before.frame, known);
    const LegEnd after = LegEnd::of(leg.after, coordinateLike(leg.before, leg.after, known), known);
    const LegPiece whole{before, after, LegTable::Mean::exponential};
    if (whole.changedIndicators() <= 1) return add(whole, resolution_.nodes, leg.liquidity);
    // With many curves changed, exp(ratio) at its worst grows faster than the tails fall. So the
    // curves change first, and the prior after them, by what may be the sum of many drags.
    const LegEnd between{{before.side.known, after.side.unknown}, before.finals};
    return add({before, between, LegTable::Mean::arithmetic}, resolution_.nodes, leg.liquidity) &&
           add({between, after, LegTable::Mean::exponential}, 4 * resolution_.nodes, leg.liquidity);
  }

  double bound() const { return cells_.bound(); }

 private:
  // Cutting the state after short only loosens the bound, so the nodes span the one before.
  bool add(const LegPiece& piece, std::size_t nodes, double liquidity) {
    if (piece.isVoid()) return true;
    const Side& before = piece.before.side;
    const double fineStep = std::min(before.step(), piece.after.side.step());
    const double fineNodes = support_.width() * before.known.prior().scale / fineStep;
    const bool isCoarse =
        piece.before.isLogConcave() && fineNodes > 1.25 * static_cast<double>(nodes);
    return isCoarse ? addCoarsely(piece, nodes, liquidity) : addFinely(piece, fineStep, liquidity);
  }

  bool addFinely(const LegPiece& piece, double step, double liquidity) {
    const Span span = piece.before.side.support();
    const double nodes = std::ceil((span.width() / step + 1) / kRelaxedNodes) * kRelaxedNodes;
    if (!affords(nodes)) return false;
    addTable(piece.tabulate(span, static_cast<std::size_t>(nodes), categories_), piece, span,
             liquidity);
    return true;
  }

  // Finding a span takes as long as the table, so the one that earlier legs needed is tried first.
  bool addCoarsely(const LegPiece& piece, std::size_t nodes, double liquidity) {
    if (!affords(static_cast<double>(nodes))) return false;
    const auto [shift, scale] = piece.before.side.known.prior();
    Span span = neededInZ_ ? Span{shift + scale * neededInZ_->from, shift + scale * neededInZ_->to}
                           : piece.before.side.support();
    LegPiece::Coarse coarse = piece.tabulateCoarsely(span, nodes, categories_);
    if (!neededInZ_ || !coarse.fits) {
      if (neededInZ_) {
        span = piece.before.side.support();
        coarse = piece.tabulateCoarsely(span, nodes, categories_);
      }
      const Span needed{(coarse.needed.from - shift) / scale, (coarse.needed.to - shift) / scale};
      neededInZ_ = needed.hull(neededInZ_.value_or(needed));
    }
    if (!std::isfinite(coarse.table.ratio.logWeights[0])) return false;
    addTable(std::move(coarse.table), piece, span, liquidity);
    return true;
  }

  bool affords(double nodes) {
    // About a second.
    constexpr double kWorkMax = 1.5e10;
    const double values = nodes * static_cast<double>(reference_.rows() + 10);
    work_ += values * resolution_.passes();
    // It gives up as soon as all the legs look like too much.
    return work_ * std::max(legs_ / ++tables_, 1.0) <= kWorkMax && values <= kTableMax / 4.0;
  }

  void addTable(LegTable table, const LegPiece& piece, const Span& span, double liquidity) {
    // By least squares.
    double products = 0;
    double squares = 1e-30;
    for (std::size_t i = 0; i < piece.before.side.unknown.size(); ++i) {
      const double slope = reference_.unknown[i].curve.slope;
      products += slope * piece.before.side.unknown[i].curve.slope;
      squares += slope * slope;
    }
    const double step = span.width() / static_cast<double>(table.base.nodes() - 1);
    table.stepRatio = std::abs(products) / squares * step / grid_.step;
    table.liquidity = liquidity;
    cells_.add(std::move(table));
  }

  const Side& reference_;
  double legs_;
  const Resolution& resolution_;
  Span support_;
  Grid grid_;
  SharedCells cells_;
  std::vector<int> categories_;
  std::optional<Span> neededInZ_;
  double work_ = 0;
  double tables_ = 0;
};

}  // namespace

double boundSummedLoss(std::span<const LegParameters> legs, const Roster& known, double share) {
  constexpr double kFullWork = 4e8;
  const Side reference = averageSide(legs, known);
  const Resolution resolution =
      resolutionFor(share * kFullWork / static_cast<double>(legs.size() * (reference.rows() + 10)));
  SummedLoss sum(reference, resolution, legs.size());
  for (const LegParameters& leg : legs) {
    if (!sum.add(leg, known)) return std::numeric_limits<double>::infinity();
  }
  return sum.bound();
}

}  // namespace lavex::continuous
