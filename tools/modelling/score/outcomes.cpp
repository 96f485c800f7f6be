#include "tools/modelling/score/outcomes.h"

#include <fmt/core.h>

#include "api/files/text.h"

namespace lavex::score {

OutcomeCells::OutcomeCells(const files::Table& table, const files::Table* outcomes,
                           const Layout& layout)
    : table_(table),
      outcomes_(outcomes),
      column_(outcomeColumnIn(outcomes ? *outcomes : table, layout)) {
  if (outcomes == nullptr) return;
  std::vector<std::size_t> theirs;
  for (const std::string& name : listed(layout.event)) {
    const std::optional<std::size_t> column = outcomes->find({name});
    if (!column) continue;
    theirs.push_back(*column);
    keyColumns_.push_back(table.column(name));
  }
  if (theirs.empty()) files::refuseFile("--outcomes needs an --event column that both files have");
  for (std::size_t row = 0; row < outcomes->rows(); ++row) {
    if (const std::size_t first = keys_.idOf(*outcomes, row, theirs); first != row) {
      files::refuseFile(fmt::format(
          "lines {} and {} of the outcomes are both for {}; add to --event", outcomes->line(first),
          outcomes->line(row), files::inQuotes(keys_.names()[first])));
    }
  }
}

files::Cell OutcomeCells::of(std::size_t row) {
  if (outcomes_ == nullptr) return table_.cell(row, column_);
  const std::size_t match = keys_.idOf(table_, row, keyColumns_);
  if (match < outcomes_->rows()) return outcomes_->cell(match, column_);
  return {{}, table_.line(row), outcomes_->header()[column_]};
}

std::optional<double> shareIn(const files::Cell& outcome, const std::string& yes) {
  if (!yes.empty()) return cellKey(outcome) == cellKey({yes, 0, "--yes", outcome.spelling}) ? 1 : 0;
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
