#include "api/wire/sheet.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/files/spelling.h"
#include "engine/exchange/limits.h"

namespace lavex::api {

void SheetWriter::text(std::string_view cell) {
  const bool isFormula = cell.find_first_of("=+-@\t\r\n") == cell.find_first_not_of(' ');
  const std::string safe = (isFormula && !cell.empty() ? "'" : "") + std::string(cell);
  std::string quoted(2 * safe.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), safe.c_str(), safe.size()));
  plain(quoted);
}

void SheetWriter::number(double cell) { plain(fmt::format("{}", cell)); }

void SheetWriter::time(Time cell) {
  plain(files::isoTime(std::clamp(cell.value(), -kTimeMax.value(), kTimeMax.value())));
}

void SheetWriter::endRow() {
  text_ += "\r\n";
  inRow_ = false;
}

void SheetWriter::plain(std::string_view cell) {
  if (std::exchange(inRow_, true)) text_ += ',';
  text_ += cell;
}

}  // namespace lavex::api
