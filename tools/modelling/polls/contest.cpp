#include "tools/modelling/polls/contest.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "api/files/labels.h"

namespace lavex::polls {

void keepOneKind(files::Table& table, std::initializer_list<std::string_view> columnNames,
                 std::initializer_list<std::string> wanted, const files::TableOptions& options) {
  const std::optional<std::size_t> column = table.find(columnNames);
  if (!column) return;
  const std::string& name = table.header()[*column];
  // Whoever filters on the column has chosen already.
  const auto isOnColumn = [&](const std::string& condition) {
    return files::nameKey(condition.substr(0, condition.find_first_of("=!<>"))) ==
           files::nameKey(name);
  };
  if (std::ranges::any_of(options.where, isOnColumn)) return;

  files::Labels kinds;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!table.raw(row, *column).empty()) kinds.idOf(table.cell(row, *column));
  }
  const std::vector<std::string> found = kinds.names();
  if (found.size() < 2) return;
  const auto kept = std::ranges::find_if(found, [&](const std::string& kind) {
    return std::ranges::count(wanted, files::nameKey(kind)) > 0;
  });
  if (kept == found.end()) {
    files::refuseFile(fmt::format("the column {} mixes {} and {}; keep one with {}where",
                                  files::inQuotes(name), files::inQuotes(found[0]),
                                  files::inQuotes(found[1]), options.flagPrefix));
  }
  const std::string remark = fmt::format("left out, since {} is not {}; see {}where", name,
                                         files::inQuotes(*kept), options.flagPrefix);
  table.keepRows([&](std::size_t row) {
    const bool isKept = kinds.idOf(table.cell(row, *column)) == kept - found.begin();
    if (!isKept) table.notes().add(table.line(row), remark);
    return isKept;
  });
}

void keepOneContest(files::Table& table, const files::TableOptions& options) {
  keepOneKind(table, {"stage", "election stage", "election type"},
              {"general", "gen", "generalelection"}, options);
  keepOneKind(table, {"office", "office type", "office name"}, {}, options);
}

bool isNation(std::string_view key) {
  constexpr auto kKeys =
      std::to_array<std::string_view>({"", "us", "usa", "national", "unitedstates"});
  return std::ranges::count(kKeys, key) > 0;
}

}  // namespace lavex::polls
