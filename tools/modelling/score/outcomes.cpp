#include "tools/modelling/score/outcomes.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/files/text.h"

namespace lavex::score {

OutcomeCells::OutcomeCells(const files::Table& table, files::Table* outcomes, const Layout& layout)
    : table_(table),
      outcomes_(outcomes),
      column_(outcomeColumnIn(outcomes ? *outcomes : table, layout)) {
  if (!layout.close.empty()) {
    if (outcomes != nullptr) theirClose_ = outcomes->find({layout.close});
    if (!theirClose_) ownClose_ = table.column(layout.close);
  }
  if (outcomes == nullptr) return;
  std::vector<std::size_t> theirs;
  for (const std::string& name : files::listed(layout.event)) {
    const std::optional<std::size_t> column = outcomes->find({name});
    if (!column) continue;
    theirs.push_back(*column);
    keyColumns_.push_back(table.column(name));
  }
  if (theirs.empty()) files::refuseFile("--outcomes needs an --event column that both files have");
  index(*outcomes, theirs);
}

void OutcomeCells::index(files::Table& outcomes, const std::vector<std::size_t>& keyColumns) {
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    const auto isEmpty = [&](std::size_t column) { return outcomes.raw(row, column).empty(); };
    if (std::ranges::any_of(keyColumns, isEmpty)) {
      outcomes.notes().add(outcomes.line(row), "left out, since it names no event");
      continue;
    }
    const std::size_t key = keys_.idOf(outcomes, row, keyColumns);
    if (key == rows_.size()) {
      rows_.push_back(row);
      continue;
    }
    const files::Cell first = outcomes.cell(rows_[key], column_);
    const files::Cell second = outcomes.cell(row, column_);
    if (files::cellKey(first) != files::cellKey(second)) {
      files::refuseFile(fmt::format(
          "lines {} and {} of the outcomes are both for {}; add to --event, or keep one with "
          "--outcomes-where",
          first.line, second.line, files::inQuotes(keys_.names()[key])));
    }
    for (const std::size_t line : {first.line, second.line}) {
      outcomes.notes().add(line, "a repeated outcome counts once");
    }
  }
}

files::Cell OutcomeCells::cellIn(std::size_t column, std::size_t row) {
  if (outcomes_ == nullptr) return table_.cell(row, column);
  const std::size_t key = keys_.idOf(table_, row, keyColumns_);
  if (key < rows_.size()) return outcomes_->cell(rows_[key], column);
  return {{}, table_.line(row), outcomes_->header()[column]};
}

files::Cell OutcomeCells::closeOf(std::size_t row) {
  if (theirClose_) return cellIn(*theirClose_, row);
  return ownClose_ ? table_.cell(row, *ownClose_) : files::Cell{};
}

std::optional<double> shareIn(const files::Cell& outcome, const std::string& yes) {
  if (!yes.empty())
    return files::cellKey(outcome) == files::cellKey({yes, 0, "--yes", outcome.spelling}) ? 1 : 0;
  if (const std::optional<double> share = outcome.tryNumber()) {
    if (*share < 0 || *share > 1)
      outcome.refuse("is not from 0 to 1; say what counts as yes with --yes");
    return share;
  }
  if (const std::optional<bool> happened = files::parseYesNo(outcome.raw)) return *happened ? 1 : 0;
  const std::string key = files::labelKey(outcome.raw);
  return key == "tie" || key == "draw" ? std::optional(0.5) : std::nullopt;
}

}  // namespace lavex::score
