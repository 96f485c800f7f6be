#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "api/files/table.h"

namespace lavex::files {

// For each row, the first row that has the very same cells in `columns`, and the same labels,
// however they are typed, in `labelColumns`.
std::vector<std::uint32_t> firstRowsAlike(const Table& table,
                                          const std::vector<std::size_t>& columns,
                                          const std::vector<std::size_t>& labelColumns = {});

// Whether a column has nearly every whole number of a stretch once, in any order.
bool countsRows(const Table& table, std::size_t column);

// Whether a column only numbers the rows, or gives each an id, by its name or by its cells.
bool isRowLabel(const Table& table, std::size_t column);

}  // namespace lavex::files
