#include "tools/modelling/learn/parts.h"

#include <algorithm>
#include <cmath>

#include "api/files/text.h"
#include "engine/core/refusal.h"

namespace lavex::learn {
namespace {

// Of the rows before the test part.
constexpr double kTrainingShare = 0.6;
constexpr double kTuningShare = 0.25;

// The first row of each moment.
std::vector<std::size_t> momentStarts(const std::vector<double>& times, RowRange range) {
  std::vector<std::size_t> starts;
  for (std::size_t row = range.first; row < range.last; ++row) {
    if (row == range.first || times[row] != times[row - 1]) starts.push_back(row);
  }
  return starts;
}

// Of the moments from `least` to `most`, the one that starts nearest to `row`.
std::size_t nearestMoment(const std::vector<std::size_t>& starts, double row, std::size_t least,
                          std::size_t most) {
  const auto distance = [&](std::size_t start) {
    return std::abs(static_cast<double>(start) - row);
  };
  return std::ranges::min_element(starts.begin() + least, starts.begin() + most + 1, {}, distance) -
         starts.begin();
}

}  // namespace

Parts cutIntoParts(const std::vector<double>& times, double testShare,
                   std::optional<double> testFrom) {
  const std::vector<std::size_t> starts = momentStarts(times, {0, times.size()});
  if (starts.size() < 4) {
    files::refuseFile(
        "the rows need at least 4 different times, one each for training, tuning, calibration and "
        "testing; choose another --order");
  }
  std::size_t test = nearestMoment(starts, (1 - testShare) * static_cast<double>(times.size()), 3,
                                   starts.size() - 1);
  if (testFrom) {
    test = std::ranges::count_if(starts, [&](std::size_t row) { return times[row] < *testFrom; });
    if (test == starts.size()) refuseField("--test-from", "is later than every row");
    if (test < 3) refuseField("--test-from", "must leave at least 3 earlier times to learn from");
  }
  const auto before = static_cast<double>(starts[test]);
  const std::size_t tuning = nearestMoment(starts, kTrainingShare * before, 1, test - 2);
  const std::size_t calibration =
      nearestMoment(starts, (kTrainingShare + kTuningShare) * before, tuning + 1, test - 1);
  return {{0, starts[tuning]},
          {starts[tuning], starts[calibration]},
          {starts[calibration], starts[test]},
          {starts[test], times.size()}};
}

std::vector<RowRange> cutEvenly(const std::vector<double>& times, RowRange range,
                                std::size_t count) {
  const std::vector<std::size_t> starts = momentStarts(times, range);
  count = std::min(count, starts.size());
  std::vector<RowRange> stretches{range};
  for (std::size_t cut = 1, moment = 0; cut < count; ++cut) {
    const std::size_t wanted = range.first + range.size() * cut / count;
    moment =
        nearestMoment(starts, static_cast<double>(wanted), moment + 1, starts.size() - count + cut);
    stretches.back().last = starts[moment];
    stretches.push_back({starts[moment], range.last});
  }
  return stretches;
}

RowRange rowsBefore(const std::vector<double>& times, std::size_t last,
                    std::optional<std::size_t> rowsMax) {
  if (!rowsMax || *rowsMax >= last) return {0, last};
  const auto first = std::ranges::lower_bound(times, times[last - *rowsMax]) - times.begin();
  return {static_cast<std::size_t>(first), last};
}

}  // namespace lavex::learn
