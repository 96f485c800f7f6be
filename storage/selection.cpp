#include "storage/selection.h"

#include <fmt/core.h>

#include <sstream>

#include "engine/core/unicode.h"
#include "storage/paging.h"
#include "storage/visibility.h"

namespace lavex {
namespace {

constexpr std::size_t kSearchWordsMax = 16;
constexpr std::size_t kSearchBytesMax = 1000;

}  // namespace

Selection::Selection(std::string_view select, const Viewer& viewer)
    : statement_(fmt::format("{} WHERE {}", select, isSeenSql(1))) {
  values_.emplace_back(texts_.emplace_back(visibilitiesOf(viewer)));
}

void Selection::addTest(std::string_view test, const std::vector<sql::Value>& values) {
  std::string numbered(test);
  for (const sql::Value& value : values) {
    values_.push_back(value);
    numbered.replace(numbered.find("{}"), 2, fmt::format("${}", values_.size()));
  }
  statement_ += " AND " + numbered;
}

void Selection::whereWords(const std::string& search) {
  if (search.size() > kSearchBytesMax) {
    refuseField("search", fmt::format("must have at most {} bytes", kSearchBytesMax));
  }
  if (!isUtf8(search)) refuseField("search", "must be UTF-8 text");
  std::istringstream words(searchable(search));
  std::size_t count = 0;
  for (std::string word; words >> word;) {
    if (++count > kSearchWordsMax) {
      refuseField("search", fmt::format("must have at most {} words", kSearchWordsMax));
    }
    for (const std::string_view special : {"!", "%", "_"}) {
      word = sql::replaced(word, special, fmt::format("!{}", special));
    }
    where("words LIKE {} ESCAPE '!'",
          std::string_view(texts_.emplace_back(fmt::format("%{}%", word))));
  }
}

void Selection::query(sql::Connection& connection, std::string_view order, std::int64_t count,
                      const sql::RowVisitor& visit) {
  values_.emplace_back(count);
  connection.query(fmt::format("{} ORDER BY {} LIMIT ${}", statement_, order, values_.size()),
                   std::span<const sql::Value>(values_), visit);
}

Page<Id> Selection::newest(sql::Connection& connection, std::string_view idColumn,
                           PageRequest page) {
  where(fmt::format("{} <= {{}}", idColumn), topOf(page));
  std::vector<Id> ids;
  query(connection, fmt::format("{} DESC", idColumn), rowsFor(page),
        [&](const sql::Row& row) { ids.emplace_back(row.integer(0)); });
  return pageOf(std::move(ids), page, std::identity());
}

}  // namespace lavex
