#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "engine/core/refusal.h"
#include "storage/queries.h"

// A page is read with one row more than it shows, which tells whether another follows.
namespace lavex {

[[noreturn]] inline void refuseCursor() { refuseField("cursor", "must come from an earlier page"); }

// What a list's cursor holds beside an id.
enum class Keyed : std::uint8_t { byIdAlone, bySortValue };

inline std::int64_t rowsFor(PageRequest page, Keyed keyed = Keyed::byIdAlone) {
  requireBetween("limit", static_cast<double>(page.limit), 1, kPageSizeMax);
  const bool needsSortKey = keyed == Keyed::bySortValue && page.cursor != 0;
  if (page.cursor < 0 || page.sortKey.has_value() != needsSortKey) refuseCursor();
  return static_cast<std::int64_t>(page.limit) + 1;
}

// The highest key on a page that runs downwards.
inline std::int64_t topOf(PageRequest page) {
  return page.cursor == 0 ? std::numeric_limits<std::int64_t>::max() : page.cursor;
}

// The cursor is the key of the next page's first item, so items that arrive move nothing.
template <typename Item, typename KeyOf>
Page<Item> pageOf(std::vector<Item> items, PageRequest page, const KeyOf& keyOf) {
  if (items.size() <= page.limit) return {std::move(items)};
  const std::int64_t next = std::invoke(keyOf, items[page.limit]).value();
  items.resize(page.limit);
  return {std::move(items), next};
}

template <typename Item>
Page<Item> loaded(const Page<Id>& ids, Queries& queries, Item (Queries::*load)(Id)) {
  Page<Item> page{.next = ids.next, .nextSortKey = ids.nextSortKey};
  page.items.reserve(ids.items.size());
  for (const Id id : ids.items) page.items.push_back((queries.*load)(id));
  return page;
}

}  // namespace lavex
