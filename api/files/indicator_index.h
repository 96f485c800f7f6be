#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "api/files/table.h"
#include "engine/exchange/records/questions.h"

namespace lavex::files {

Id readQuestionId(const Cell& cell);

// Finds the place, among a market's questions, of the one that a file's row names.
class IndicatorIndex {
 public:
  explicit IndicatorIndex(std::span<const Question> questions);

  // `question` holds a question id or a title.
  std::optional<std::size_t> find(const Cell& question, bool byId) const;
  // Refuses if there is none.
  std::size_t at(const Cell& question, bool byId) const;

 private:
  std::map<Id, std::size_t> byId_;
  std::multimap<std::string, std::size_t> byTitle_;
};

}  // namespace lavex::files
