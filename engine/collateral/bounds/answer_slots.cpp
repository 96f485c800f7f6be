#include "engine/collateral/bounds/answer_slots.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/numeric/vector.h"

namespace lavex {

AnswerSlots::AnswerSlots(CoupledLegs legs)
    : legs_(std::move(legs)), zeros_(legs_.secondBefore.nodes()) {
  const std::size_t indicators = legs_.secondBefore.indicators();
  std::size_t count = 1;
  for (std::size_t i = 0; i < indicators; ++i) count += legs_.secondBefore.categories(i);
  // The slots point into it.
  answers_.reserve(count);
  addAnswer(legs_.firstBefore.logWeights, legs_.firstAfter.logWeights,
            legs_.secondBefore.logWeights, legs_.secondAfter.logWeights);
  slots_.push_back({answers_, true, true});
  for (std::size_t i = 0; i < indicators; ++i) {
    const int categories = legs_.secondBefore.categories(i);
    if (categories == 0) continue;
    const bool changed = legs_.secondAfter.categories(i) > 0;
    const bool differs =
        changed || !std::ranges::equal(legs_.firstAfter.rows(i), legs_.secondBefore.rows(i));
    for (int c = 0; c < categories; ++c) {
      const auto row = [&](Mixture& mixture) {
        return mixture.categories(i) > 0 ? mixture.rows(i).subspan(c * nodes(), nodes())
                                         : std::span<double>();
      };
      addAnswer(row(legs_.firstBefore), row(legs_.firstAfter), row(legs_.secondBefore),
                row(legs_.secondAfter));
    }
    slots_.push_back({std::span(answers_).last(categories), changed, differs});
  }
}

void AnswerSlots::addAnswer(std::span<double> firstBefore, std::span<double> firstAfter,
                            std::span<double> secondBefore, std::span<double> secondAfter) {
  AnswerRows& rows = answers_.emplace_back();
  rows.fill(zeros_.data());
  if (!secondAfter.empty()) {
    std::vector<double>& gain = gains_.emplace_back(nodes());
    for (std::size_t k = 0; k < nodes(); ++k) {
      firstBefore[k] = legs_.weight * (firstBefore[k] - firstAfter[k]);
      gain[k] = secondAfter[k] - secondBefore[k];
    }
    rows[kFirstLoss] = firstBefore.data();
    rows[kSecondGain] = gain.data();
  }
  for (const std::span<double> row : {secondBefore, secondAfter, firstAfter}) turnIntoSteps(row);
  rows[kBaseSteps] = secondBefore.data();
  rows[kOuterSteps] = secondAfter.empty() ? rows[kBaseSteps] : secondAfter.data();
  rows[kOtherSteps] = firstAfter.data();
}

PickBounds::PickBounds(std::span<const AnswerSlots::Slot> slots, std::span<const SlopeCut> cuts,
                       bool changedOnly) {
  constexpr double kRounding = 1e-9;
  for (const AnswerSlots::Slot& slot : slots) {
    if (changedOnly && !slot.changed) continue;
    answers_.insert(answers_.end(), slot.answers.begin(), slot.answers.end());
    ends_.push_back(answers_.size());
  }
  choices_.resize(answers_.size());
  for (const SlopeCut& cut : cuts) {
    const auto sizeOf = [&](const AnswerRows& answer) {
      return cut.sign * answer[kOuterSteps][cut.node];
    };
    // The slots that are left out do all they can to meet the cut.
    Constraint constraint{.least = cut.sign * cut.level - kRounding};
    double smallest = 0;
    double largest = 0;
    for (std::size_t s = 0; cut.sign != 0 && s < slots.size(); ++s) {
      const auto [least, most] = std::ranges::minmax(slots[s].answers, {}, sizeOf);
      if (changedOnly && !slots[s].changed) {
        constraint.least -= sizeOf(most);
      } else {
        smallest += sizeOf(least);
        largest += sizeOf(most);
      }
    }
    isPossible_ &= largest >= constraint.least;
    if (smallest >= constraint.least) continue;
    for (const AnswerRows& answer : answers_) constraint.sizes.push_back(sizeOf(answer));
    constraints_.push_back(std::move(constraint));
  }
}

void PickBounds::bound(Term plus, Term minus, std::span<double> bounds) {
  constexpr double kKnapsackWork = 5;
  for (std::size_t c = 0; c < choices_.size(); ++c) {
    const AnswerRows& rows = answers_[c];
    choices_[c] = {rows[plus.row] + plus.from, rows[minus.row] + minus.from};
  }
  work_ += static_cast<double>(bounds.size() * (choices_.size() + 40)) *
           std::max(1.0, kKnapsackWork * static_cast<double>(constraints_.size()));
  if (constraints_.empty()) {
    boundKnapsacks(choices_, ends_, -std::numeric_limits<double>::infinity(), bounds);
    return;
  }
  std::ranges::fill(bounds, std::numeric_limits<double>::infinity());
  std::vector<double> found(bounds.size());
  for (const auto& [sizes, least] : constraints_) {
    for (std::size_t c = 0; c < choices_.size(); ++c) choices_[c].size = sizes[c];
    boundKnapsacks(choices_, ends_, least, found);
    for (std::size_t k = 0; k < bounds.size(); ++k) bounds[k] = std::min(bounds[k], found[k]);
  }
}

bool PickBounds::narrow(Slopes& slopes, AnswerRow steps) {
  constexpr double kRounding = 1e-7;
  if (!isPossible_) return false;
  std::vector<double> most(slopes.hi.size());
  std::vector<double> mostNegated(most.size());
  bound({steps}, {}, most);
  bound({}, {steps}, mostNegated);
  bool crossed = false;
  for (std::size_t k = 0; k < most.size(); ++k) {
    slopes.hi[k] = std::min(slopes.hi[k], most[k]);
    slopes.lo[k] = std::max(slopes.lo[k], -mostNegated[k]);
    crossed |= slopes.lo[k] > slopes.hi[k] + kRounding * (1 + std::abs(slopes.hi[k]));
  }
  return !crossed;
}

}  // namespace lavex
