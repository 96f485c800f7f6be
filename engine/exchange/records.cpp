#include "engine/exchange/records.h"

#include <algorithm>

namespace lavex {

std::optional<std::size_t> Listing::indexOf(Id question) const {
  const auto found = std::ranges::find(indicators, question, &ListedIndicator::question);
  if (found == indicators.end()) return std::nullopt;
  return found - indicators.begin();
}

}  // namespace lavex
