#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "api/files/table.h"

// A table's columns as numbers, with the rows in order of time.
namespace lavex::learn {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

enum class ColumnKind : std::uint8_t { number, category, probability, outcome };

struct ColumnSpec {
  std::string name;
  ColumnKind kind = ColumnKind::number;
  // A table without it counts as having it, with every cell empty.
  bool isOptional = false;
};

struct Layout {
  // The column of dates or numbers that orders the rows. Without one, they are in order already.
  std::string order;
  bool hasDates = false;
  // The outcome that counts as yes, where it is not a word like "yes".
  std::string yes;
  std::vector<ColumnSpec> columns;
};

struct Column {
  ColumnSpec spec;
  // An outcome is 1, 0, or 0.5 for a tie. A category is a place in `labels`, and never missing.
  std::vector<double> values;
  // A missing cell has the empty label.
  std::vector<std::string> labels;
};

struct Frame {
  std::vector<std::size_t> lines;
  // Days since 1970, the order's own numbers, or else the rows' places in the table.
  std::vector<double> times;
  std::vector<Column> columns;

  std::size_t rows() const { return lines.size(); }
  const Column& operator[](const std::string& name) const;
};

// A number if at least a fifth of the column's cells are numbers, and else a category.
ColumnKind kindOf(const files::Table& table, std::size_t column);

double timeOf(const files::Cell& cell, bool hasDates);
std::string timeText(double time, const Layout& layout);

// What a label shares with its other spellings.
std::string keyOf(const std::string& label);

Frame readFrame(const files::Table& table, const Layout& layout);

}  // namespace lavex::learn
