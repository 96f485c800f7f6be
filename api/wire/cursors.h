#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "storage/queries.h"

// A cursor is the next item's id, and then the two numbers of any sort key: "12", or "12_5000_40".
namespace lavex::api {

std::string cursorText(std::int64_t next, const std::optional<SortKey>& sortKey);
// Refuses other text.
void readCursor(std::string_view text, PageRequest& into);

}  // namespace lavex::api
