#include "engine/collateral/bounds/coupling.h"

#include <algorithm>

#include "engine/collateral/bounds/coupled_cell.h"
#include "engine/collateral/bounds/product_cell.h"

namespace lavex {
namespace {

// Splits the worst cell until its bound is down to `enough`, or the work runs out.
template <typename Cell>
double searchCells(const AnswerSlots& answers, double workMax, double enough) {
  // A split costs up to this many times the first cell.
  constexpr double kSplitCost = 6;
  std::vector<Cell> heap;
  double work = 0;
  heap.emplace_back(answers).tighten(work);
  workMax -= kSplitCost * work;
  while (work <= workMax && heap.front().bound() > enough) {
    std::vector<Cell> children = heap.front().split(enough / 4);
    const double bound = heap.front().bound();
    if (children.empty()) return bound;
    std::ranges::pop_heap(heap, {}, &Cell::bound);
    heap.pop_back();
    for (Cell& child : children) {
      if (!child.tighten(work)) continue;
      heap.push_back(std::move(child));
      std::ranges::push_heap(heap, {}, &Cell::bound);
    }
    if (heap.empty()) return bound;
  }
  return heap.front().bound();
}

}  // namespace

double boundCoupledLegs(CoupledLegs legs, double effort, double enough) {
  // In values read.
  constexpr double kFullWork = 3e8;
  // Products need many cells before they are the tighter.
  constexpr double kProductEffortMin = 0.15;
  const bool hasOneLiquidity = legs.weight == 1;
  const AnswerSlots answers(std::move(legs));
  const double work = effort * kFullWork;
  if (effort < kProductEffortMin || !hasOneLiquidity || !ProductCell::suits(answers)) {
    return searchCells<CoupledCell>(answers, work, enough);
  }
  const double matched = searchCells<CoupledCell>(answers, 0.2 * work, enough);
  return matched <= enough
             ? matched
             : std::min(matched, searchCells<ProductCell>(answers, 0.8 * work, enough));
}

}  // namespace lavex
