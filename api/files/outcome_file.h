#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "api/files/table.h"
#include "engine/exchange/records/questions.h"

namespace lavex::files {

Resolution readOutcome(const Cell& cell, const QuestionTerms& question);

// What a file would change in a market.
struct ResolutionPlan {
  struct Row {
    std::size_t line = 0;
    // The question's place in the market.
    std::size_t indicator = 0;
    Resolution resolution;
  };

  std::vector<Row> rows;
  // The numbers of rows whose question has that outcome already, and of rows without an outcome.
  std::size_t unchanged = 0;
  std::size_t blank = 0;
};

// The `outcome` column of a market file.
class OutcomeFile {
 public:
  OutcomeFile(std::string_view bytes, const TableOptions& options);

  std::vector<std::string> notes() const { return table_.notes().sentences(); }
  // Whether every row with an outcome names one of these questions.
  bool fits(std::span<const Question> questions) const;
  // Refuses a row whose question cannot be resolved as it says.
  ResolutionPlan planFor(std::span<const Question> questions) const;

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
