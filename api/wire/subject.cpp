#include "api/wire/subject.h"

#include <algorithm>

#include "api/wire/ids.h"
#include "engine/model/limits.h"

namespace lavex::api {

std::string Subject::questionId(std::size_t indicator) const {
  if (listing) return idText(listing->indicators.at(indicator).question);
  return ids.empty() ? std::to_string(indicator) : ids[indicator];
}

std::size_t Subject::indicatorIn(const json::Value& holder) const {
  if (const auto index = holder.find("index")) {
    if (holder.find("questionId")) index->refuse("cannot be given with questionId");
    return index->integer(0, state->size() - 1);
  }
  const json::Value id = holder["questionId"];
  std::size_t found = state->size();
  if (!ids.empty()) {
    found = std::ranges::find(ids, id.text()) - ids.begin();
  } else if (const auto number = parseInteger(id.text())) {
    found = listing ? listing->indexOf(Id(*number)).value_or(found) : *number;
  }
  if (found >= state->size()) id.refuse("is not one of this market's questions");
  return found;
}

std::size_t Subject::factorIn(const json::Value& holder) const {
  const auto factor = holder.find("factor");
  if (!factor) return 0;
  if (!factor->isText())
    return factor->integer(0, state->family() == Family::factors ? kFactorsMax - 1 : 0);
  std::vector<std::string_view> names(factorNames.begin(), factorNames.end());
  if (listing) {
    for (const LatentLabels& labels : listing->text.latents) names.emplace_back(labels.name);
  }
  return factor->choice(std::span<const std::string_view>(names));
}

}  // namespace lavex::api
