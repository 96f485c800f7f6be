#include "engine/bounds/coupling.h"

#include <algorithm>
#include <cmath>

#include "engine/bounds/coupled_cell.h"

namespace lavex {
namespace {

CoupledCell withCut(CoupledCell cell, std::size_t place, const SlopeCut& cut) {
  cell.cuts[place] = cut;
  return cell;
}

// One cell for each answer to a traded question, where only a few were traded.
std::vector<CoupledCell> splitByAnswer(const CoupledCell& cell) {
  constexpr int kPinnedSlotsMax = 2;
  constexpr std::size_t kPinnedAnswersMax = 8;
  const auto isPinnable = [](const AnswerSlots::Slot& slot) {
    return slot.changed && slot.answers.size() > 1 && slot.answers.size() <= kPinnedAnswersMax;
  };
  const auto slot = std::ranges::find_if(cell.slots, isPinnable);
  if (slot == cell.slots.end() || std::ranges::count_if(cell.slots, isPinnable) > kPinnedSlotsMax) {
    return {};
  }
  std::vector<CoupledCell> children(slot->answers.size(), cell);
  for (std::size_t c = 0; c < children.size(); ++c) {
    children[c].slots[slot - cell.slots.begin()].answers = slot->answers.subspan(c, 1);
  }
  return children;
}

// Halves the stretch in which the outer integrand can peak. Once that is short beside the flattest
// tail, it parts flat tails from steep ones instead.
std::vector<CoupledCell> splitBySlope(const CoupledCell& cell) {
  constexpr double kTailDrop = 1;
  constexpr double kPeaksPerTail = 0.25;
  constexpr double kSlopeWidthMin = 1e-3;
  const Slopes& slopes = cell.outer();
  const LogShape low(slopes.lo);
  const LogShape high(slopes.hi);
  std::size_t left = low.peak;
  std::size_t right = high.peak;
  while (left > 0 && low.logs[left] > -kTailDrop) --left;
  while (right < slopes.hi.size() && high.logs[right] > -kTailDrop) ++right;
  const auto tail = static_cast<double>(std::max(low.peak - left, right - high.peak));
  if (high.peak > low.peak + 1 &&
      static_cast<double>(high.peak - low.peak) > kPeaksPerTail * tail) {
    const std::size_t node = (low.peak + high.peak) / 2;
    return {withCut(cell, 0, {node, 1}), withCut(cell, 1, {node, -1})};
  }
  const std::size_t node =
      std::min(low.peak - left > right - high.peak ? left : right, slopes.hi.size() - 1);
  const double lo = slopes.lo[node];
  const double hi = slopes.hi[node];
  if (hi - lo < kSlopeWidthMin) return {};
  const double level = lo * hi > 0 ? std::copysign(std::sqrt(lo * hi), lo) : (lo + hi) / 2;
  return {withCut(cell, 2, {node, 1, level}), withCut(cell, 2, {node, -1, level})};
}

std::vector<CoupledCell> splitCoupled(const CoupledCell& cell) {
  constexpr int kCutsBeforePins = 1;
  std::vector<CoupledCell> children;
  if (cell.depth >= kCutsBeforePins) children = splitByAnswer(cell);
  return children.empty() ? splitBySlope(cell) : children;
}

}  // namespace

double boundCoupledLegs(CoupledLegs legs, double effort, double enough) {
  // In values read.
  constexpr double kFullWork = 3e8;
  // A split costs about this many times the first cell.
  constexpr double kSplitCost = 6;
  const AnswerSlots answers(std::move(legs));
  std::vector<CoupledCell> heap;
  double work = 0;
  heap.emplace_back(answers).tighten(work);
  const double workMax = effort * kFullWork - kSplitCost * work;
  while (work <= workMax && heap.front().bound() > enough) {
    std::vector<CoupledCell> children = splitCoupled(heap.front());
    const double bound = heap.front().bound();
    if (children.empty()) return bound;
    std::ranges::pop_heap(heap, {}, &CoupledCell::bound);
    heap.pop_back();
    for (CoupledCell& child : children) {
      ++child.depth;
      if (!child.tighten(work)) continue;
      heap.push_back(std::move(child));
      std::ranges::push_heap(heap, {}, &CoupledCell::bound);
    }
    if (heap.empty()) return bound;
  }
  return heap.front().bound();
}

}  // namespace lavex
