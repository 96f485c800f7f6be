#include "tools/modelling/learn/frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/files/labels.h"
#include "engine/core/refusal.h"
#include "tools/modelling/learn/parallel.h"

namespace lavex::learn {
namespace {

constexpr double kDayMs = 24 * 60 * 60 * 1000;
// Models keep numbers in single precision.
constexpr double kMagnitudeMax = 1e30;

double numberIn(const files::Cell& cell) {
  const std::optional<double> number = cell.tryNumber();
  if (!number && cell.missing()) return kMissing;
  if (!number) cell.refuse("is not a number; if the column holds labels, learn with --category");
  if (std::abs(*number) > kMagnitudeMax) cell.refuse("is past the limit of 1e30");
  return *number;
}

double outcomeIn(const files::Cell& cell, const std::string& yes) {
  if (!yes.empty() && files::cellKey(cell) == keyOf(yes)) return 1;
  if (cell.missing()) return kMissing;
  if (!yes.empty()) return 0;
  if (const std::optional<bool> isYes = files::parseYesNo(cell.raw)) return *isYes ? 1 : 0;
  const std::optional<double> number = cell.tryNumber();
  if (number == 0 || number == 0.5 || number == 1) return *number;
  cell.refuse(
      "is neither yes nor no; name the outcome that counts as yes with `lavex learn --yes`");
}

Column readColumn(const files::Table& table, const ColumnSpec& spec, const std::string& yes) {
  const std::optional<std::size_t> place =
      spec.isOptional ? table.find({spec.name}) : table.column(spec.name);
  Column column{spec, std::vector<double>(table.rows())};
  files::Labels labels;
  files::Memo<double> memo;
  const auto label = [&](const files::Cell& cell) {
    return labels.idOf(cell.missing() ? files::Cell{} : cell);
  };
  const auto outcome = [&](const files::Cell& cell) { return outcomeIn(cell, yes); };
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const files::Cell cell = place ? table.cell(row, *place) : files::Cell{};
    double& value = column.values[row];
    if (spec.kind == ColumnKind::category) {
      value = memo.of(cell, label);
    } else if (spec.kind == ColumnKind::outcome) {
      value = memo.of(cell, outcome);
    } else {
      value = numberIn(cell);
      if (spec.kind == ColumnKind::probability) value = cell.asProbability(value);
    }
  }
  column.labels = labels.names();
  return column;
}

std::vector<double> readTimes(const files::Table& table, const Layout& layout) {
  std::vector<double> times(table.rows());
  std::iota(times.begin(), times.end(), 0);
  if (layout.order.empty()) return times;
  const std::size_t column = table.column(layout.order);
  files::Memo<double> memo;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    times[row] = memo.of(table.cell(row, column),
                         [&](const files::Cell& cell) { return timeOf(cell, layout.hasDates); });
  }
  return times;
}

}  // namespace

const Column& Frame::operator[](const std::string& name) const {
  const auto found =
      std::ranges::find(columns, name, [](const Column& column) { return column.spec.name; });
  ensure(found != columns.end(), "every column in use has been read");
  return *found;
}

ColumnKind kindOf(const files::Table& table, std::size_t column) {
  constexpr std::size_t kCellsJudged = 1000;
  std::size_t numbers = 0;
  std::size_t texts = 0;
  for (std::size_t row = 0; row < table.rows() && numbers + texts < kCellsJudged; ++row) {
    const files::Cell cell = table.cell(row, column);
    const files::Parsed<double> parsed = files::parseNumber(cell.raw, *cell.spelling);
    if (parsed.value || parsed.ambiguous) {
      ++numbers;
    } else if (!cell.missing()) {
      ++texts;
    }
  }
  // Numbers in a spelling that is not known, such as (0.5), must be refused and not taken as
  // labels.
  constexpr std::size_t kTextsPerNumberMax = 4;
  return texts <= kTextsPerNumberMax * numbers ? ColumnKind::number : ColumnKind::category;
}

double timeOf(const files::Cell& cell, bool hasDates) {
  return hasDates ? static_cast<double>(cell.date(files::DatePrecision::period)) / kDayMs
                  : cell.number();
}

std::string timeText(double time, const Layout& layout) {
  if (layout.order.empty()) return fmt::format("row {}", time + 1);
  return layout.hasDates ? files::isoDate(std::llround(time * kDayMs)) : fmt::format("{}", time);
}

std::string keyOf(const std::string& label) { return files::cellKey(files::Cell{label}); }

Frame readFrame(const files::Table& table, const Layout& layout) {
  const std::vector<double> times = readTimes(table, layout);
  std::vector<std::size_t> order(table.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });

  Frame frame;
  for (const std::size_t row : order) {
    frame.lines.push_back(table.line(row));
    frame.times.push_back(times[row]);
  }
  frame.columns.resize(layout.columns.size());
  inParallel(layout.columns.size(), [&](std::size_t at) {
    Column& column = frame.columns[at] = readColumn(table, layout.columns[at], layout.yes);
    const std::vector<double> unsorted = column.values;
    for (std::size_t row = 0; row < order.size(); ++row) column.values[row] = unsorted[order[row]];
  });
  return frame;
}

}  // namespace lavex::learn
