#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "api/files/table.h"

namespace lavex::files {

// The names by which a market file's header is known.
std::vector<std::string> marketColumnNames();

// The column of titles, which may also be called "question".
std::optional<std::size_t> findTitleColumn(const Table& table);

// A value on a question's axis: a number, a date, or a level by its name. `answers` is as in the
// API.
double readValue(const Cell& cell, const nlohmann::json& answers, DatePrecision precision);

// The API's range, from a median and the 10th and 90th percentiles.
nlohmann::json readRange(const Cell& median, const Cell& low, const Cell& high,
                         const nlohmann::json& answers);

// Reads the rows of a market file as the API's indicators.
class IndicatorRows {
 public:
  // `latent` is the market's, in the API's form.
  IndicatorRows(const Table& table, const nlohmann::json& latent);

  // The scenarios or factors of columns such as "probability if war" and "loading on support".
  const std::vector<std::string>& scenarios() const { return scenarios_; }
  const std::vector<std::string>& factors() const { return factors_; }
  const std::vector<std::string>& ignoredColumns() const { return ignored_; }

  nlohmann::json read(std::size_t row) const;

 private:
  class Row;

  const Table& table_;
  // By field. That of one scenario or factor is like "probability if war".
  std::map<std::string, std::size_t> columns_;
  std::vector<std::string> scenarios_;
  std::vector<std::string> factors_;
  std::vector<std::string> ignored_;
};

}  // namespace lavex::files
