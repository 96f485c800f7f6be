#include "tools/terminal/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/text.h"

namespace lavex::terminal {

void printTable(const Rows& rows, std::string_view alignments) {
  const auto widthOf = [](const std::string& text) -> std::size_t {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  Rows cleaned = rows;
  std::vector<std::size_t> widths(alignments.size());
  for (auto& row : cleaned) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = oneLine(row[column]);
      widths.at(column) = std::max(widths.at(column), widthOf(row[column]));
    }
  }
  for (const auto& row : cleaned) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - widthOf(row[column]), ' ');
      line += alignments[column] == 'r' ? padding + row[column] : row[column] + padding;
      line += "  ";
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string percent(double probability) {
  const double margin = std::min(probability, 1 - probability);
  return fmt::format("{:.{}f}%", 100 * probability, margin > 0 && margin < 0.001 ? 4 : 1);
}

std::string figure(double value) {
  if (std::abs(value) >= 1e5 && std::abs(value) < 1e15) return fmt::format("{:.0f}", value);
  return fmt::format("{:.6g}", std::abs(value) < 1e-12 ? 0 : value);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace lavex::terminal
