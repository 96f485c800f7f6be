#include "api/files/indicator_index.h"

#include "api/files/text.h"

namespace lavex::files {

Id readQuestionId(const Cell& cell) {
  const std::int64_t number = cell.integer();
  if (number <= 0) cell.refuse("is not a question's id");
  return Id{number};
}

IndicatorIndex::IndicatorIndex(std::span<const Question> questions) {
  for (std::size_t index = 0; index < questions.size(); ++index) {
    byId_.emplace(questions[index].id, index);
    byTitle_.emplace(labelKey(questions[index].terms.title), index);
  }
}

std::optional<std::size_t> IndicatorIndex::find(const Cell& question, bool byId) const {
  if (byId) {
    const auto found = byId_.find(readQuestionId(question));
    return found == byId_.end() ? std::nullopt : std::optional(found->second);
  }
  const auto [first, last] = byTitle_.equal_range(labelKey(question.text()));
  if (first == last) return std::nullopt;
  if (std::next(first) != last) question.refuse("names several questions; give its questionId");
  return first->second;
}

std::size_t IndicatorIndex::at(const Cell& question, bool byId) const {
  const std::optional<std::size_t> index = find(question, byId);
  if (!index) question.refuse("is not in this market");
  return *index;
}

}  // namespace lavex::files
