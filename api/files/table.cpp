#include "api/files/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/files/filter.h"
#include "api/files/header.h"

namespace lavex::files {
namespace {

constexpr std::size_t kNumberSampleCells = 20'000;

// A view of `bytes` or of `decoded`.
std::string_view tableText(std::string_view bytes, const TableOptions& options,
                           std::string& decoded) {
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) {
    refuseFile("this is an .xls workbook, or one with a password; save it as plain .xlsx or CSV");
  }
  const bool isDecoded = options.encoding == "UTF-8" && isAscii(bytes);
  if (!isDecoded) decoded = decode(bytes, options.encoding);
  const std::string_view text = isDecoded ? bytes : decoded;
  // Text copied from a chat or a README may end with its code fence.
  const std::size_t end = text.find_last_not_of(" \r\n") + 1;
  return text.substr(0, end).ends_with("\n```") ? text.substr(0, end - 3) : text;
}

}  // namespace

Table::Table(std::string_view bytes, const TableOptions& options)
    : hasFlags_(!options.flagPrefix.empty()) {
  const bool isExpected =
      isZipArchive(bytes) ? readSheet(bytes, options) : readText(bytes, options);
  if (!options.dates.empty()) {
    spelling_.dayFirst = options.dates == "dmy";
    spelling_.monthFirst = options.dates == "mdy";
  }
  // Without the expected header, the useful refusal is the one that names the missing column.
  if (options.columns.empty() || isExpected) checkWidths();
  const std::size_t all = rows();
  filter(options.where, options.flagPrefix + "where");
  if (rows() == 0 && all > 0) {
    refuseFile(fmt::format("{}where leaves none of the {} rows", options.flagPrefix, all));
  }
  if (!options.derived.empty()) derive(options);
}

bool Table::readText(std::string_view bytes, const TableOptions& options) {
  if (!options.sheet.empty()) {
    refuseFile(fmt::format("{}sheet is for an .xlsx workbook", options.flagPrefix));
  }
  std::string decoded;
  const std::string_view text = tableText(bytes, options, decoded);
  const Header header = findHeader(text, options);
  records_ = Records::parse(text, header.separator, options.progress);
  takeHeader(header.line);
  learnSpelling();
  return header.named > 0;
}

bool Table::readSheet(std::string_view bytes, const TableOptions& options) {
  Sheet sheet = chooseSheet(readWorkbook(bytes, options.bytesMax), options);
  if (!sheet.problem.empty()) refuseFile(sheet.problem);
  records_ = std::move(sheet.records);
  spelling_ = sheet.spelling;
  notes_ = std::move(sheet.notes);
  const Header header = findHeader(records_, options);
  takeHeader(header.line);
  return header.named > 0;
}

void Table::takeHeader(std::size_t line) {
  while (firstRow_ < records_.size() && records_.line(firstRow_) <= line) ++firstRow_;
  if (firstRow_ == 0) refuseFile("the file is empty");

  const std::size_t width = records_.width(firstRow_ - 1);
  if (width > kColumnsMax) {
    refuseFile(fmt::format("the file has {} columns, and the limit is {}", width, kColumnsMax));
  }
  for (std::size_t column = 0; column < width; ++column) {
    keys_.push_back(nameKey(header_.emplace_back(oneLine(records_.cell(firstRow_ - 1, column)))));
  }
}

bool Table::hasHeader(std::string_view bytes, const TableOptions& options) {
  if (isZipArchive(bytes)) return true;
  std::string decoded;
  return findHeader(tableText(bytes.substr(0, kGlanceBytes), options, decoded), options).named > 0;
}

void Table::keepRows(const std::function<bool(std::size_t)>& isKept) {
  std::vector<std::uint32_t> kept;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (isKept(row)) kept.push_back(recordOf(row));
  }
  kept_ = std::move(kept);
}

void Table::filter(const std::vector<std::string>& conditions, const std::string& flag) {
  for (const std::string& condition : conditions) {
    Filter filter(condition, flag, *this);
    keepRows([&](std::size_t row) { return filter.passes(row); });
    filter.doubtAbsentValues(notes_);
  }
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

void Table::learnSpelling() {
  std::size_t seen = 0;
  for (std::size_t record = 0; record < records_.size(); ++record) {
    const bool isNote = record < firstRow_ && !records_.cell(record, 0).starts_with('#');
    for (std::size_t column = 0; !isNote && column < records_.width(record); ++column) {
      const std::string_view cell = records_.cell(record, column);
      if (++seen <= kNumberSampleCells) spelling_.learnFromNumber(cell);
      spelling_.learnFromDate(cell);
    }
  }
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
                              records_.cell(record, 0), &spelling_, hasFlags_});
    }
  }
  return rows;
}

std::vector<std::size_t> Table::emptyLines() const {
  const std::vector<std::size_t>& lines = records_.emptyLines();
  return {std::ranges::upper_bound(lines, records_.line(firstRow_ - 1)), lines.end()};
}

}  // namespace lavex::files
