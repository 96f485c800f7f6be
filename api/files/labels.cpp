#include "api/files/labels.h"

#include <fmt/core.h>

#include <sstream>

#include "api/files/text.h"

namespace lavex::files {

std::vector<std::string> listed(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(oneLine(part));
  return parts;
}

std::string cellKey(const Cell& cell) {
  // A longer id would lose digits as a number.
  constexpr std::size_t kExactDigitsMax = 15;
  if (cell.raw.size() <= kExactDigitsMax) {
    if (const auto number = parseNumber(cell.raw, *cell.spelling).value) {
      return fmt::format("{}", *number);
    }
  }
  return labelKey(cell.prose());
}

std::uint32_t Labels::idOf(const Cell& cell) {
  return ids_.of(cell, [this](const Cell& given) { return enlist(cellKey(given), given.text()); });
}

std::uint32_t Labels::idOf(const Table& table, std::size_t row,
                           const std::vector<std::size_t>& columns) {
  if (columns.size() == 1) return idOf(table.cell(row, columns[0]));
  std::string key;
  std::string name;
  for (const std::size_t column : columns) {
    const Cell cell = table.cell(row, column);
    key.append(cellKey(cell)).append("\n");
    name.append(name.empty() ? "" : ", ").append(cell.text());
  }
  return enlist(key, std::move(name));
}

std::uint32_t Labels::enlist(const std::string& key, std::string name) {
  const auto [place, isNew] = byKey_.try_emplace(key, names_.size());
  if (isNew) names_.push_back(std::move(name));
  return place->second;
}

}  // namespace lavex::files
