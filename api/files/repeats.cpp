#include "api/files/repeats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <charconv>
#include <numeric>

#include "api/files/labels.h"
#include "api/files/text.h"

namespace lavex::files {
namespace {

// What pandas, R, spreadsheets and survey tools call such a column.
bool namesRowLabel(const std::string& name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"",           "id",           "case",       "caseid",      "draw",          "row",
       "rowid",      "rownames",     "rownumber",  "index",       "sim",           "simulation",
       "respondent", "respondentid", "responseid", "participant", "participantid", "subject",
       "subjectid",  "level0"});
  const std::string key = nameKey(name);
  const bool isUnnamed =
      key.starts_with("unnamed") && key.find_first_not_of("0123456789", 7) == std::string::npos;
  return isUnnamed || name.starts_with("...") || std::ranges::count(kNames, key) > 0;
}

std::vector<std::uint32_t> labelIdsIn(const Table& table, std::size_t column) {
  Labels labels;
  std::vector<std::uint32_t> ids(table.rows());
  for (std::size_t row = 0; row < ids.size(); ++row)
    ids[row] = labels.idOf(table.cell(row, column));
  return ids;
}

// In order, every row that has another's hash, and about an eighth of the rest. Its bits fit in the
// processor's cache, which a set of all the rows does not.
std::vector<std::uint32_t> rowsThatMayRepeat(const std::vector<std::size_t>& hashes) {
  const std::size_t mask = std::bit_ceil(8 * hashes.size()) - 1;
  std::vector<bool> once(mask + 1);
  std::vector<bool> twice(mask + 1);
  for (const std::size_t hash : hashes) (once[hash & mask] ? twice : once)[hash & mask] = true;
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < hashes.size(); ++row) {
    if (twice[hashes[row] & mask]) rows.push_back(row);
  }
  return rows;
}

}  // namespace

bool countsRows(const Table& table, std::size_t column) {
  constexpr std::size_t kRowsMin = 8;
  const std::size_t slack = table.rows() / 8;
  if (table.rows() < kRowsMin) return false;
  boost::unordered_flat_set<std::uint64_t> seen;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view text = table.raw(row, column);
    std::uint64_t number = 0;
    if (text.empty() || std::from_chars(text.begin(), text.end(), number).ptr != text.end()) {
      return false;
    }
    seen.insert(number);
    if (row + 1 - seen.size() > slack) return false;
  }
  const auto [least, most] = std::ranges::minmax(seen);
  return most - least < seen.size() + slack;
}

std::vector<std::uint32_t> firstRowsAlike(const Table& table,
                                          const std::vector<std::size_t>& columns,
                                          const std::vector<std::size_t>& labelColumns) {
  std::vector<std::vector<std::uint32_t>> labels;
  labels.reserve(labelColumns.size());
  for (const std::size_t column : labelColumns) labels.push_back(labelIdsIn(table, column));
  std::vector<std::size_t> hashes(table.rows());
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    for (const auto& ids : labels) boost::hash_combine(hashes[row], ids[row]);
    for (const std::size_t column : columns)
      boost::hash_combine(hashes[row], std::hash<std::string_view>()(table.raw(row, column)));
  }
  const auto hashOf = [&](std::uint32_t row) { return hashes[row]; };
  const auto areAlike = [&](std::uint32_t one, std::uint32_t other) {
    const auto isSame = [&](const auto& ids) { return ids[one] == ids[other]; };
    return hashes[one] == hashes[other] && std::ranges::all_of(labels, isSame) &&
           std::ranges::all_of(columns, [&](std::size_t column) {
             return table.raw(one, column) == table.raw(other, column);
           });
  };
  const std::vector<std::uint32_t> suspects = rowsThatMayRepeat(hashes);
  boost::unordered_flat_set<std::uint32_t, decltype(hashOf), decltype(areAlike)> seen(
      suspects.size(), hashOf, areAlike);
  std::vector<std::uint32_t> firsts(table.rows());
  std::iota(firsts.begin(), firsts.end(), 0);
  for (const std::uint32_t row : suspects) firsts[row] = *seen.insert(row).first;
  return firsts;
}

bool isRowLabel(const Table& table, std::size_t column) {
  return namesRowLabel(table.header()[column]) || countsRows(table, column);
}

}  // namespace lavex::files
