#include "engine/model/roster_codec.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"

namespace lavex {
namespace {

// In place of an indicator's value: it is settled at a price that is still to come, or that
// follows.
constexpr std::int32_t kAwaitsPrice = -2;
constexpr std::int32_t kHasPrice = -3;

// The bits of a binned question's flags. Its Form is in the rest.
constexpr std::int32_t kLogarithmic = 1, kClosedMin = 2, kClosedMax = 4, kHasCuts = 8,
                       kFormUnit = 16;

void packBinned(const Indicator& indicator, Packed& packed) {
  const Answers& answers = indicator.answers;
  const std::int32_t flags = answers.logarithmic * kLogarithmic + answers.closedMin * kClosedMin +
                             answers.closedMax * kClosedMax +
                             (indicator.cuts.isEven() ? 0 : kHasCuts) +
                             static_cast<std::int32_t>(indicator.form) * kFormUnit;
  packed.integers.insert(packed.integers.end(), {answers.bins, flags});
  packed.reals.insert(packed.reals.end(), {answers.min, answers.max});
  if (!indicator.cuts.isEven()) indicator.cuts.pack(packed);
}

void unpackBinned(Indicator& indicator, PackedReader& reader) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  Answers& answers = indicator.answers;
  answers.bins = reader.integer(1, kBinsMax);
  const std::int32_t flags =
      reader.integer(0, (static_cast<int>(Form::categorical) + 1) * kFormUnit - 1);
  answers.logarithmic = (flags & kLogarithmic) != 0;
  answers.closedMin = (flags & kClosedMin) != 0;
  answers.closedMax = (flags & kClosedMax) != 0;
  answers.min = reader.real(-kHuge, kHuge);
  answers.max = reader.real(-kHuge, kHuge);
  answers.validate();
  if ((flags & kHasCuts) != 0) indicator.cuts = CutPoints::unpack(answers.categories(), reader);
  indicator.form = static_cast<Form>(flags / kFormUnit);
}

void packResolution(const Indicator& indicator, Packed& packed) {
  const std::optional<SettlementPrice>& price = indicator.price;
  const std::int32_t marker = price && price->empty() ? kAwaitsPrice : kHasPrice;
  packed.integers.insert(packed.integers.end(),
                         {price ? marker : indicator.value, indicator.closedRank});
  if (price) packed.integers.insert(packed.integers.end(), price->begin(), price->end());
}

void unpackResolution(Indicator& indicator, PackedReader& reader) {
  const int categories = indicator.answers.categories();
  const std::int32_t value = reader.integer(kHasPrice, categories - 1);
  indicator.value = static_cast<Category>(std::max<std::int32_t>(value, kLeftOut));
  indicator.closedRank = static_cast<std::uint16_t>(reader.integer(0, kIndicatorsMax));
  if (value >= kLeftOut) return;
  SettlementPrice& price = indicator.price.emplace(value == kHasPrice ? categories : 0);
  for (std::int32_t& units : price) units = reader.integer(0, kPriceUnits);
  if (value == kHasPrice && !isWhole(price, categories)) PackedReader::refuse();
}

}  // namespace

void packRoster(const Roster& roster, Packed& packed) {
  packed.integers.push_back(static_cast<std::int32_t>(roster.size()));
  for (const Indicator& indicator : roster) {
    const Answers& answers = indicator.answers;
    packed.integers.push_back(static_cast<std::int32_t>(answers.kind));
    if (!answers.isYesNo()) packBinned(indicator, packed);
    packed.integers.push_back(static_cast<std::int32_t>(indicator.status));
    if (!indicator.isOpen()) packResolution(indicator, packed);
  }
}

RosterPtr unpackRoster(PackedReader& reader) {
  Roster roster(reader.integer(1, kIndicatorsMax));
  for (Indicator& indicator : roster) {
    Answers& answers = indicator.answers;
    answers.kind = static_cast<AnswerKind>(reader.integer(0, static_cast<int>(AnswerKind::choice)));
    if (!answers.isYesNo()) unpackBinned(indicator, reader);
    indicator.status = static_cast<Status>(reader.integer(0, static_cast<int>(Status::final)));
    if (!indicator.isOpen()) unpackResolution(indicator, reader);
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
