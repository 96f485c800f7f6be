#include "api/files/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "api/files/text.h"

namespace lavex::files {
namespace {

constexpr std::size_t kGlanceRecords = 100;
constexpr std::size_t kNameBytesMax = 2000;

Header asHeader(const Records& records, std::size_t record, const std::set<std::string>& expected) {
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
  return {records.line(record), named.size(), isRemark ? 0 : words, records.width(record)};
}

void keepLikelier(Header& best, const Header& other) {
  const auto likeness = [](const Header& one) {
    return std::tuple(one.line != 0, one.named, one.words, -static_cast<long>(one.line), one.width);
  };
  if (likeness(other) > likeness(best)) best = other;
}

std::string sheetNames(const std::vector<const Sheet*>& sheets) {
  std::string names;
  for (const Sheet* sheet : sheets) names += (names.empty() ? "" : ", ") + inQuotes(sheet->name);
  return names;
}

const Sheet& likeliestSheet(const std::vector<const Sheet*>& sheets, const TableOptions& options) {
  std::vector<const Sheet*> likeliest;
  std::tuple<bool, std::size_t, bool, bool> best;
  for (const Sheet* sheet : sheets) {
    const Header header = findHeader(sheet->records, options);
    // A cover sheet has one column, or nothing below its words.
    const bool hasRows = sheet->records.line(sheet->records.size() - 1) > header.line;
    const std::tuple likeness(!sheet->isHidden, header.named, hasRows, header.words > 1);
    if (likeness > best) likeliest.clear();
    if (likeness >= best) likeliest.push_back(sheet);
    best = std::max(best, likeness);
  }
  if (likeliest.size() == 1) return *likeliest[0];
  refuseFile(fmt::format("any of the sheets {} could be the table; {}", sheetNames(likeliest),
                         options.flagPrefix.empty()
                             ? "save the right one by itself"
                             : fmt::format("name one with {}sheet", options.flagPrefix)));
}

}  // namespace

Header findHeader(const Records& records, const TableOptions& options) {
  std::set<std::string> expected;
  for (const std::string& name : options.columns) expected.insert(nameKey(name));
  for (const std::string& definition : options.derived) {
    expected.insert(nameKey(definition.substr(definition.find('=') + 1)));
  }
  expected.erase("");
  Header best;
  for (std::size_t record = 0; record < std::min(records.size(), kGlanceRecords); ++record) {
    keepLikelier(best, asHeader(records, record, expected));
  }
  return best;
}

Header findHeader(std::string_view text, const TableOptions& options) {
  Header best;
  for (const char separator : {',', ';', '\t', '|'}) {
    Header header = findHeader(Records::glance(text.substr(0, kGlanceBytes), separator), options);
    header.separator = separator;
    keepLikelier(best, header);
  }
  return best;
}

Sheet chooseSheet(std::vector<Sheet> sheets, const TableOptions& options) {
  std::vector<const Sheet*> filled;
  for (const Sheet& sheet : sheets) {
    if (sheet.records.size() > 0) filled.push_back(&sheet);
  }
  if (filled.empty()) refuseFile("the file is empty");
  if (!options.sheet.empty()) {
    const auto named = std::ranges::find(sheets, labelKey(options.sheet),
                                         [](const Sheet& sheet) { return labelKey(sheet.name); });
    if (named != sheets.end()) return std::move(*named);
    refuseFile(fmt::format("there is no sheet {}; the workbook has {}", inQuotes(options.sheet),
                           sheetNames(filled)));
  }
  Sheet& chosen = sheets[&likeliestSheet(filled, options) - sheets.data()];
  std::erase(filled, &chosen);
  if (!filled.empty()) {
    chosen.notes.add(fmt::format("reading the sheet {}, and leaving out {}", inQuotes(chosen.name),
                                 sheetNames(filled)));
  }
  return std::move(chosen);
}

}  // namespace lavex::files
