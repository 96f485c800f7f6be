#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string_view>

#include "api/files/table.h"

namespace lavex::files {

// The API's outcome, for a question with these `answers`.
nlohmann::json readOutcome(const Cell& cell, const nlohmann::json& answers);

// The `outcome` column of a market file. Markets are given as the API answers them.
class OutcomeFile {
 public:
  OutcomeFile(std::string_view bytes, const TableOptions& options);

  // Whether the market has every question that the file gives an outcome.
  bool fits(const nlohmann::json& market) const;

  // {marketId, resolved: [{line, questionId, title, outcome}], unchanged, blank}. Refuses a row
  // that cannot be resolved so.
  nlohmann::json resolutionsFor(const nlohmann::json& market) const;

 private:
  bool hasId(std::size_t row) const;
  // The row's question id if it has one, or else its title.
  Cell question(std::size_t row) const;

  Table table_;
  std::optional<std::size_t> idColumn_;
  std::optional<std::size_t> titleColumn_;
  std::size_t outcomeColumn_;
};

}  // namespace lavex::files
