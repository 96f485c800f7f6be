#include "engine/model/roster_codec.h"

#include <fmt/core.h>

#include <limits>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"

namespace lavex {

void packRoster(const Roster& roster, Packed& packed) {
  packed.integers.push_back(static_cast<std::int32_t>(roster.size()));
  for (const Indicator& indicator : roster) {
    const Answers& answers = indicator.answers;
    packed.integers.push_back(static_cast<std::int32_t>(answers.kind));
    if (!answers.isYesNo()) {
      packed.integers.insert(packed.integers.end(), {answers.bins, answers.logarithmic ? 1 : 0});
      packed.reals.insert(packed.reals.end(), {answers.min, answers.max});
    }
    packed.integers.push_back(static_cast<std::int32_t>(indicator.status));
    if (!indicator.isOpen()) {
      packed.integers.insert(packed.integers.end(), {indicator.value, indicator.closedRank});
    }
  }
}

RosterPtr unpackRoster(PackedReader& reader) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  Roster roster(reader.integer(1, kIndicatorsMax));
  for (Indicator& indicator : roster) {
    Answers& answers = indicator.answers;
    answers.kind =
        static_cast<AnswerKind>(reader.integer(0, static_cast<int>(AnswerKind::ordered)));
    if (!answers.isYesNo()) {
      answers.bins = reader.integer(1, kBinsMax);
      answers.logarithmic = reader.integer(0, 1) == 1;
      answers.min = reader.real(-kHuge, kHuge);
      answers.max = reader.real(-kHuge, kHuge);
      answers.validate();
    }
    indicator.status = static_cast<Status>(reader.integer(0, static_cast<int>(Status::final)));
    if (!indicator.isOpen()) {
      indicator.value = static_cast<Category>(reader.integer(kLeftOut, answers.categories() - 1));
      indicator.closedRank = static_cast<std::uint16_t>(reader.integer(0, kIndicatorsMax));
    }
  }
  requireRoom(roster);
  return std::make_shared<const Roster>(std::move(roster));
}

void requireRoom(const Roster& roster) {
  if (roster.empty() || roster.size() > kIndicatorsMax) {
    refuseField("indicators",
                fmt::format("must number 1 to {}, not {}", kIndicatorsMax, roster.size()));
  }
  std::size_t categories = 0;
  for (const Indicator& indicator : roster) categories += indicator.answers.categories();
  if (categories > kCategoriesMax) {
    refuseField("indicators", fmt::format("may have {} bins and answers in all, not {}",
                                          kCategoriesMax, categories));
  }
}

}  // namespace lavex
