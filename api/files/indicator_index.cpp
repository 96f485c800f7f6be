#include "api/files/indicator_index.h"

#include <nlohmann/json.hpp>

#include "api/files/text.h"

namespace lavex::files {

IndicatorIndex::IndicatorIndex(const nlohmann::json& market) {
  for (const nlohmann::json& indicator : market.at("indicators")) {
    byId_.emplace(indicator.at("questionId"), &indicator);
    byTitle_.emplace(labelKey(indicator.value("title", "")), &indicator);
  }
}

const nlohmann::json* IndicatorIndex::find(const Cell& question, bool byId) const {
  const auto [first, last] = (byId ? byId_ : byTitle_).equal_range(labelKey(question.text()));
  if (first == last) return nullptr;
  if (std::next(first) != last) question.refuse("names several questions; give its questionId");
  return first->second;
}

const nlohmann::json& IndicatorIndex::at(const Cell& question, bool byId) const {
  const nlohmann::json* indicator = find(question, byId);
  if (indicator == nullptr) question.refuse("is not in this market");
  return *indicator;
}

}  // namespace lavex::files
