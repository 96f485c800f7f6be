#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "api/files/labels.h"
#include "tools/modelling/score/sources.h"

namespace lavex::score {

// Finds each row's outcome, in the row itself or in the row of another table with the same event.
class OutcomeCells {
 public:
  // `outcomes` may be null. It gets the notes about its own rows.
  OutcomeCells(const files::Table& table, files::Table* outcomes, const Layout& layout);

  // Empty if the other table lacks the event.
  files::Cell of(std::size_t row) { return cellIn(column_, row); }
  // The same for the column of --close, which either table may have.
  files::Cell closeOf(std::size_t row);

 private:
  void index(files::Table& outcomes, const std::vector<std::size_t>& keyColumns);
  files::Cell cellIn(std::size_t column, std::size_t row);

  const files::Table& table_;
  const files::Table* outcomes_;
  std::size_t column_;
  // The event's columns that both tables have.
  std::vector<std::size_t> keyColumns_;
  files::Labels keys_;
  // By key, its row in the other table.
  std::vector<std::size_t> rows_;
  std::optional<std::size_t> ownClose_;
  std::optional<std::size_t> theirClose_;
};

// How much of a yes/no event came true: 1, 0, or 0.5 for a tie. Nothing if the cell does not say.
// With a label `yes`, every other label is a no.
std::optional<double> shareIn(const files::Cell& outcome, const std::string& yes);

}  // namespace lavex::score
