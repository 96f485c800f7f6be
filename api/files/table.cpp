#include "api/files/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "api/files/text.h"

namespace lavex::files {
namespace {

// The header must start within these.
constexpr std::size_t kGlanceBytes = std::size_t{1} << 18;
constexpr std::size_t kGlanceRecords = 100;
constexpr std::size_t kNameBytesMax = 2000;
constexpr std::size_t kNumberSampleCells = 20'000;

struct Layout {
  char separator = ',';
  std::size_t headerLine = 0;
  bool expectedNamed = false;
};

// How much a record looks like the header: the expected names that it holds, then its words.
std::pair<std::size_t, std::size_t> headerLikeness(const Records& records, std::size_t record,
                                                   const std::set<std::string>& expected) {
  std::set<std::string> named;
  std::size_t words = 0;
  for (std::size_t column = 0; column < std::min(records.width(record), kColumnsMax); ++column) {
    const std::string_view cell = records.cell(record, column);
    if (cell.empty() || cell.starts_with('#') || cell.size() > kNameBytesMax) continue;
    if (cell.find_first_of("0123456789+-.") != 0) ++words;
    // Only cells split by the right separator count: "a;b" is not the name "ab".
    if (cell.find_first_of(";\t|") != std::string_view::npos) continue;
    if (std::string key = nameKey(cell); expected.contains(key)) named.insert(std::move(key));
  }
  const bool isRemark = records.cell(record, 0).starts_with('#') && named.empty();
  return {named.size(), isRemark ? 0 : words};
}

Layout findLayout(std::string_view text, const std::vector<std::string>& columns) {
  std::set<std::string> expected;
  for (const std::string& name : columns) expected.insert(nameKey(name));
  expected.erase("");

  Layout layout;
  std::tuple<std::size_t, std::size_t, long, std::size_t> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    const Records records = Records::glance(text.substr(0, kGlanceBytes), separator);
    for (std::size_t record = 0; record < std::min(records.size(), kGlanceRecords); ++record) {
      const auto [named, words] = headerLikeness(records, record, expected);
      const std::tuple likeness(named, words, -static_cast<long>(records.line(record)),
                                records.width(record));
      if (layout.headerLine != 0 && likeness <= best) continue;
      best = likeness;
      layout = {separator, records.line(record), named > 0};
    }
  }
  return layout;
}

// A view of `bytes` or of `decoded`.
std::string_view tableText(std::string_view bytes, const TableOptions& options,
                           std::string& decoded) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    refuseFile("this is a spreadsheet's own file or an archive; save it as CSV");
  }
  const bool isDecoded = options.encoding == "UTF-8" && isAscii(bytes);
  if (!isDecoded) decoded = decode(bytes, options.encoding);
  const std::string_view text = isDecoded ? bytes : decoded;
  // Text copied from a chat or a README may end with its code fence.
  const std::size_t end = text.find_last_not_of(" \r\n") + 1;
  return text.substr(0, end).ends_with("\n```") ? text.substr(0, end - 3) : text;
}

}  // namespace

Table::Table(std::string_view bytes, const TableOptions& options) {
  std::string decoded;
  const std::string_view text = tableText(bytes, options, decoded);
  const Layout layout = findLayout(text, options.columns);
  records_ = Records::parse(text, layout.separator, options.progress);
  while (firstRow_ < records_.size() && records_.line(firstRow_) <= layout.headerLine) ++firstRow_;
  if (firstRow_ == 0) refuseFile("the file is empty");

  const std::size_t width = records_.width(firstRow_ - 1);
  if (width > kColumnsMax) {
    refuseFile(fmt::format("the file has {} columns, and the limit is {}", width, kColumnsMax));
  }
  for (std::size_t column = 0; column < width; ++column) {
    keys_.push_back(nameKey(header_.emplace_back(oneLine(records_.cell(firstRow_ - 1, column)))));
  }
  learnSpelling(options.dates);
  // Without the expected header, the useful refusal is the one that names the missing column.
  if (options.columns.empty() || layout.expectedNamed) checkWidths();
}

bool Table::hasHeader(std::string_view bytes, const TableOptions& options) {
  std::string decoded;
  const std::string_view start = tableText(bytes.substr(0, kGlanceBytes), options, decoded);
  return findLayout(start, options.columns).expectedNamed;
}

void Table::checkWidths() const {
  for (std::size_t row = 0; row < rows(); ++row) {
    if (const std::size_t width = records_.width(firstRow_ + row); width > header_.size()) {
      refuseFile(fmt::format(
          "line {} has {} cells, but the header names {}; name every column, and put quotes "
          "around a cell that holds the separator",
          line(row), width, header_.size()));
    }
  }
}

void Table::learnSpelling(const std::string& dates) {
  std::size_t seen = 0;
  for (std::size_t record = 0; record < records_.size(); ++record) {
    const bool isNote = record < firstRow_ && !records_.cell(record, 0).starts_with('#');
    for (std::size_t column = 0; !isNote && column < records_.width(record); ++column) {
      const std::string_view cell = records_.cell(record, column);
      if (++seen <= kNumberSampleCells) spelling_.learnFromNumber(cell);
      spelling_.learnFromDate(cell);
    }
  }
  if (dates.empty()) return;
  spelling_.dayFirst = dates == "dmy";
  spelling_.monthFirst = dates == "mdy";
}

std::optional<std::size_t> Table::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const std::string key = nameKey(name);
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < keys_.size(); ++column) {
      if (keys_[column] == key && !header_[column].empty()) found.push_back(column);
    }
    if (found.empty()) continue;
    // Some names differ only in punctuation: "Max>2.5" and "Max<2.5".
    const std::size_t count = found.size();
    const auto isOther = [&](std::size_t column) {
      return labelKey(header_[column]) != labelKey(name);
    };
    if (count > 1) std::erase_if(found, isOther);
    if (found.size() != 1)
      refuseFile(fmt::format("{} columns are named {}", count, inQuotes(name)));
    return found[0];
  }
  return std::nullopt;
}

std::size_t Table::column(std::string_view name) const {
  if (const auto found = find({name})) return *found;
  refuseFile(fmt::format("there is no column {}; {}", inQuotes(name), describeHeader()));
}

std::string Table::describeHeader() const {
  constexpr std::size_t kListedMax = 25;
  std::string text = fmt::format("line {} has ", records_.line(firstRow_ - 1));
  for (std::size_t index = 0; index < std::min(header_.size(), kListedMax); ++index) {
    text.append(index > 0 ? ", " : "").append(inQuotes(header_[index]));
  }
  return header_.size() > kListedMax ? text + ", …" : text;
}

std::vector<std::vector<Cell>> Table::preamble() const {
  std::vector<std::vector<Cell>> rows(firstRow_ - 1);
  for (std::size_t record = 0; record < rows.size(); ++record) {
    for (std::size_t column = 0; column < records_.width(record); ++column) {
      rows[record].push_back({records_.cell(record, column), records_.line(record),
                              records_.cell(record, 0), &spelling_});
    }
  }
  return rows;
}

std::vector<std::size_t> Table::emptyLines() const {
  const std::vector<std::size_t>& lines = records_.emptyLines();
  return {std::ranges::upper_bound(lines, records_.line(firstRow_ - 1)), lines.end()};
}

}  // namespace lavex::files
