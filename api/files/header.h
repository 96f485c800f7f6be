#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/table.h"
#include "api/files/workbook.h"

// Finds a table's header below any titles and notes, and the separator or sheet that has it.
namespace lavex::files {

// The header must start within these.
inline constexpr std::size_t kGlanceBytes = std::size_t{1} << 18;

struct Header {
  // 0 if there are no records.
  std::size_t line = 0;
  // How many of the expected names it holds, and how many words.
  std::size_t named = 0;
  std::size_t words = 0;
  std::size_t width = 0;
  char separator = ',';
};

Header findHeader(std::string_view text, const TableOptions& options);
Header findHeader(const Records& records, const TableOptions& options);

// The sheet that the options name, or else the only one that looks like the table. Its notes name
// the others.
Sheet chooseSheet(std::vector<Sheet> sheets, const TableOptions& options);

}  // namespace lavex::files
