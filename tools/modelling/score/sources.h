#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tools/modelling/score/dataset.h"

namespace lavex::score {

// Why a row cannot be scored: a column's name and what is wrong with its cell. Empty for nothing.
struct Flaw {
  std::string_view column;
  std::string_view problem;

  explicit operator bool() const { return !problem.empty(); }
};

// The columns of one forecast: one for a yes/no event or a row's option, or one per option.
class Source {
 public:
  Source(const files::Table& table, const Layout& layout, const std::string& columns, bool isOdds);

  const std::string& name() const { return name_; }
  std::size_t size() const { return columns_.size(); }
  // The column that an outcome names, or size() for none.
  std::size_t optionNamed(const files::Cell& outcome) const;

  // Sets one probability per column. Refuses a number that shows a misread file.
  Flaw read(std::size_t row, std::vector<double>& probabilities) const;
  // The same from one cell like "50%|30%|20%", for a row that lists `count` choices.
  Flaw readList(std::size_t row, std::size_t count, std::vector<double>& probabilities) const;

 private:
  Flaw readCell(const files::Cell& cell, double& value) const;
  Flaw toProbabilities(std::vector<double>& values) const;

  const files::Table* table_;
  const Layout* layout_;
  std::string name_;
  bool isOdds_;
  std::vector<std::size_t> columns_;
  std::size_t listColumn_ = 0;
  std::vector<std::string> classKeys_;
};

// The parts of a cell like "Ann|Bo|Cy". They point into its table.
std::vector<files::Cell> partsOf(const files::Cell& list);

// Those that the layout names, or else the table's column "forecast", "probability" or
// "distribution".
std::vector<Source> sourcesIn(const files::Table& table, const Layout& layout);

// The column that the layout names, or else "outcome", "result" or "FTR".
std::size_t outcomeColumnIn(const files::Table& table, const Layout& layout);

// All the names that the layout expects in a header.
std::vector<std::string> columnsNamedBy(const Layout& layout);

}  // namespace lavex::score
