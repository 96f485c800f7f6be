#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/collateral/bounds/coupling.h"
#include "engine/collateral/bounds/slopes.h"
#include "engine/numeric/knapsack.h"

// The outcomes of two coupled legs as picks of one answer per slot, and bounds on sums over picks.
namespace lavex {

// What an answer adds to each sum, node by node.
enum AnswerRow : std::uint8_t {
  kZeroRow,
  // Steps of the log integrands before the second leg, after it, and after the first.
  kBaseSteps,
  kOuterSteps,
  kOtherSteps,
  // The first leg's weighted log ratio, and minus the second's.
  kFirstLoss,
  kSecondGain,
};
using AnswerRows = std::array<const double*, kSecondGain + 1>;

// The outcomes for which sign * (the outer step at `node` - level) >= 0. Sign 0 allows all.
struct SlopeCut {
  std::size_t node = 0;
  double sign = 0;
  double level = 0;
};

class AnswerSlots {
 public:
  struct Slot {
    // The first slot is for the weights, and has one.
    std::span<const AnswerRows> answers;
    // Whether either leg changes it.
    bool changed = false;
    // Whether it is not the same in all four states.
    bool differs = false;
  };

  explicit AnswerSlots(CoupledLegs legs);
  AnswerSlots(const AnswerSlots&) = delete;
  AnswerSlots& operator=(const AnswerSlots&) = delete;

  std::size_t nodes() const { return zeros_.size(); }
  const std::vector<Slot>& slots() const { return slots_; }

 private:
  void addAnswer(std::span<double> firstBefore, std::span<double> firstAfter,
                 std::span<double> secondBefore, std::span<double> secondAfter);

  CoupledLegs legs_;
  std::vector<double> zeros_;
  std::vector<std::vector<double>> gains_;
  std::vector<AnswerRows> answers_;
  std::vector<Slot> slots_;
};

// Bounds a sum over some of the slots, for the picks that meet some cuts.
class PickBounds {
 public:
  // A row, read from this node on.
  struct Term {
    AnswerRow row = kZeroRow;
    int from = 0;
  };

  PickBounds(std::span<const AnswerSlots::Slot> slots, std::span<const SlopeCut> cuts,
             bool changedOnly);

  // The sum of plus - minus is at most bounds[k] at each k.
  void bound(Term plus, Term minus, std::span<double> bounds);
  // Narrows `slopes` to what these picks allow for a row of steps. False if that leaves none.
  bool narrow(Slopes& slopes, AnswerRow steps);
  // In values read so far.
  double work() const { return work_; }

 private:
  struct Constraint {
    std::vector<double> sizes;
    double least = 0;
  };

  std::vector<AnswerRows> answers_;
  std::vector<std::uint32_t> ends_;
  std::vector<Constraint> constraints_;
  std::vector<KnapsackChoice> choices_;
  bool isPossible_ = true;
  double work_ = 0;
};

}  // namespace lavex
