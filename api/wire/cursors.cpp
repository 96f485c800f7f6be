#include "api/wire/cursors.h"

#include <fmt/core.h>

#include <ranges>
#include <vector>

#include "api/wire/ids.h"
#include "storage/paging.h"

namespace lavex::api {

std::string cursorText(std::int64_t next, const std::optional<SortKey>& sortKey) {
  return sortKey ? fmt::format("{}_{}_{}", next, sortKey->value, sortKey->asOf.value())
                 : std::to_string(next);
}

void readCursor(std::string_view text, PageRequest& into) {
  std::vector<std::int64_t> numbers;
  for (const auto part : std::views::split(text, '_')) {
    const std::optional<std::int64_t> number =
        parseInteger(std::string_view(part.begin(), part.end()));
    if (!number) refuseCursor();
    numbers.push_back(*number);
  }
  if ((numbers.size() != 1 && numbers.size() != 3) || numbers[0] <= 0) refuseCursor();
  into.cursor = numbers[0];
  if (numbers.size() == 3) into.sortKey = SortKey{numbers[1], Seq(numbers[2])};
}

}  // namespace lavex::api
