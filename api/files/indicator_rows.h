#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "api/files/market_file.h"
#include "api/files/table.h"

namespace lavex::files {

// The names by which a market file's header is known.
std::vector<std::string> marketColumnNames();

// The column of titles, which may also be called "question".
std::optional<std::size_t> findTitleColumn(const Table& table);

// A value on a question's axis: a number, a date, or a level by its name.
double readValue(const Cell& cell, const QuestionTerms& question, DatePrecision precision);

// From a median and the 10th and 90th percentiles.
Range readRange(const Cell& median, const Cell& low, const Cell& high,
                const QuestionTerms& question);

// A list with bars between its entries, such as "50%|30%|20%".
std::vector<double> readProbabilities(const Cell& cell);

// A probability for each of `count` answers, or for any number of them if `count` is 0.
Distribution readDistribution(const Cell& cell, std::size_t count);

// Refuses a value that a closed end of the question's range rules out.
void requirePossible(const Cell& cell, double value, const Answers& answers);

// Reads the rows of a market file as indicators.
class IndicatorRows {
 public:
  // `scenarios` and `factors` are those that the rows above the header name.
  IndicatorRows(Table& table, std::vector<std::string> scenarios, std::vector<std::string> factors,
                double clip);

  // With those of columns such as "probability if war" and "loading on support".
  const std::vector<std::string>& scenarios() const { return scenarios_; }
  const std::vector<std::string>& factors() const { return factors_; }
  const std::vector<std::string>& ignoredColumns() const { return ignored_; }

  std::pair<IndicatorDraft, RowSource> read(std::size_t row) const;

 private:
  class Row;

  Table& table_;
  double clip_;
  // By field name, such as "title" or "probability if war".
  std::map<std::string, std::size_t> columns_;
  std::vector<std::string> scenarios_;
  std::vector<std::string> factors_;
  std::vector<std::string> ignored_;
};

}  // namespace lavex::files
