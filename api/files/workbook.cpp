#include "api/files/workbook.h"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "api/files/number_format.h"
#include "api/files/package.h"
#include "api/files/text.h"

namespace lavex::files {
namespace {

constexpr std::size_t kSheetsMax = 256;
// The format's own.
constexpr std::size_t kSheetRowsMax = 1'048'576;
constexpr std::size_t kSheetColumnsMax = 16'384;

template <class Number>
Number storedNumber(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) {
    refuseDamagedWorkbook(fmt::format("{} is no number", inQuotes(text)));
  }
  return value;
}

struct CellAddress {
  std::size_t line = 0;
  std::size_t column = 0;
};

// From the likes of "AB12".
CellAddress addressIn(std::string_view text) {
  std::size_t column = 0;
  for (; !text.empty() && text[0] >= 'A' && text[0] <= 'Z'; text.remove_prefix(1)) {
    column = std::min(column * 26 + (text[0] - 'A' + 1), kSheetColumnsMax + 1);
  }
  if (column == 0) refuseDamagedWorkbook("a cell has no column");
  return {storedNumber<std::size_t>(text), column - 1};
}

// Joins the runs of a rich text, without its guides to pronunciation.
class RichText {
 public:
  void onStart(const XmlTag& tag) { inGuide_ = inGuide_ || tag.name == "rPh"; }
  void onEnd(std::string_view name, std::string_view text) {
    if (name == "rPh") inGuide_ = false;
    if (name == "t" && !inGuide_) text_ += text;
  }
  void append(std::string_view text) { text_ += text; }

  // What XML cannot hold is stored like _x000D_.
  std::string take() {
    constexpr std::size_t kEscapeBytes = 7;
    std::string text;
    for (std::string_view rest = text_; !rest.empty();) {
      unsigned letter = 0;
      const bool isEscape = rest.size() >= kEscapeBytes && rest.starts_with("_x") &&
                            rest[6] == '_' &&
                            std::from_chars(&rest[2], &rest[6], letter, 16).ptr == &rest[6];
      if (isEscape) icu::UnicodeString(static_cast<UChar32>(letter)).toUTF8String(text);
      const std::size_t taken = isEscape ? kEscapeBytes : std::min(rest.find('_', 1), rest.size());
      if (!isEscape) text += rest.substr(0, taken);
      rest.remove_prefix(taken);
    }
    text_.clear();
    return isAscii(text) ? text : composed(text);
  }

 private:
  std::string text_;
  bool inGuide_ = false;
};

// What a workbook's sheets have in common.
struct Book {
  std::size_t bytesMax = 0;
  std::size_t cellBytes = 0;
  bool countsFrom1904 = false;
  // Its writer has left the formulas for a spreadsheet to calculate.
  bool awaitsCalculation = false;
  std::vector<std::string> strings;
  // By style.
  std::vector<NumberFormat> formats;

  // A short reference can stand for a long text, or for a cell far to the right.
  void store(Records& records, std::size_t column, std::string_view text) {
    const std::size_t before = records.bytes();
    records.add(column, text);
    cellBytes += records.bytes() - before;
    if (cellBytes > bytesMax) refuseLargeWorkbook(bytesMax);
  }
};

void readStrings(Package& package, const std::string& part, Book& book) {
  RichText rich;
  package.parse(part, {[&](const XmlTag& tag) { rich.onStart(tag); },
                       [&](std::string_view name, std::string_view text) {
                         rich.onEnd(name, text);
                         if (name == "si") book.strings.push_back(rich.take());
                       }});
}

void readStyles(Package& package, const std::string& part, Book& book) {
  std::map<std::size_t, NumberFormat> custom;
  bool inCellStyles = false;
  const auto onStart = [&](const XmlTag& tag) {
    inCellStyles = inCellStyles || tag.name == "cellXfs";
    if (tag.name != "numFmt" && !(tag.name == "xf" && inCellStyles)) return;
    const auto id = tag["numFmtId"].empty() ? 0 : storedNumber<std::size_t>(tag["numFmtId"]);
    if (tag.name == "numFmt") {
      custom[id] = customFormat(tag["formatCode"]);
    } else {
      book.formats.push_back(custom.contains(id) ? custom[id] : builtInFormat(id));
    }
  };
  package.parse(part, {onStart, [&](std::string_view name, std::string_view) {
                         inCellStyles = inCellStyles && name != "cellXfs";
                       }});
}

class SheetReader {
 public:
  SheetReader(Book& book, Sheet& sheet) : book_(book), sheet_(sheet) {}

  void read(Package& package, const std::string& part) {
    package.parse(part, {[this](const XmlTag& tag) { onStart(tag); },
                         [this](auto name, auto text) { onEnd(name, text); }});
    if (!merges_.empty()) fillMergedCells();
  }

 private:
  // Cells of one column that are shown as one.
  struct Merge {
    CellAddress top;
    std::size_t lastLine = 0;
  };

  void onStart(const XmlTag& tag) {
    if (tag.name == "c") return startCell(tag);
    if (tag.name == "row") return startRow(tag);
    if (tag.name == "mergeCell") return addMerge(tag["ref"]);
    hasFormula_ = hasFormula_ || tag.name == "f";
    content_.onStart(tag);
  }

  void onEnd(std::string_view name, std::string_view text) {
    if (name == "v") return content_.append(text);
    if (name == "c") return endCell();
    if (name == "row") return endRow();
    content_.onEnd(name, text);
  }

  void startRow(const XmlTag& tag) {
    const std::size_t line = tag["r"].empty() ? line_ + 1 : storedNumber<std::size_t>(tag["r"]);
    if (inRow_ || line <= line_ || line > kSheetRowsMax) {
      refuseDamagedWorkbook("its rows are out of order");
    }
    line_ = line;
    nextColumn_ = 0;
    inRow_ = true;
    isRowHidden_ = tag.isSet("hidden");
  }

  void endRow() {
    inRow_ = false;
    if (sheet_.records.endRecord(line_) && isRowHidden_) {
      sheet_.notes.add(line_, "hidden in the sheet, but read all the same");
    }
  }

  void startCell(const XmlTag& tag) {
    const std::size_t column = tag["r"].empty() ? nextColumn_ : addressIn(tag["r"]).column;
    if (!inRow_ || inCell_ || column < nextColumn_ || column >= kSheetColumnsMax) {
      refuseDamagedWorkbook("its cells are out of order");
    }
    nextColumn_ = column + 1;
    inCell_ = true;
    type_ = tag["t"];
    const auto style = tag["s"].empty() ? 0 : storedNumber<std::size_t>(tag["s"]);
    format_ = style < book_.formats.size() ? book_.formats[style] : NumberFormat::plain;
    hasFormula_ = false;
    content_ = {};
  }

  void endCell() {
    inCell_ = false;
    std::string text = content_.take();
    const bool isNumber = type_.empty() || type_ == "n";
    const bool isPlaceholder = text.empty() || (text == "0" && book_.awaitsCalculation);
    if (hasFormula_ && isNumber && isPlaceholder && sheet_.problem.empty()) {
      sheet_.problem = fmt::format(
          "line {}: the formula in column {} has not been calculated; open the workbook in a "
          "spreadsheet and save it",
          line_, nextColumn_);
    }
    if (text.empty()) return;
    if (isNumber) {
      text = numberText(storedNumber<double>(text), format_, book_.countsFrom1904);
    } else if (type_ == "b") {
      text = text == "1" || text == "true" ? "TRUE" : "FALSE";
    } else {
      if (type_ == "s") text = sharedString(storedNumber<std::size_t>(text));
      // Even one that is all spaces, and is not stored, has taken time.
      book_.cellBytes += text.size() - Records::trimmed(text).size();
      sheet_.spelling.learnFromNumber(text);
      sheet_.spelling.learnFromDate(text);
    }
    book_.store(sheet_.records, nextColumn_ - 1, text);
  }

  const std::string& sharedString(std::size_t index) const {
    if (index >= book_.strings.size()) refuseDamagedWorkbook("a cell's text is not in it");
    return book_.strings[index];
  }

  void addMerge(std::string_view range) {
    const std::size_t colon = range.find(':');
    if (colon == std::string_view::npos) return;
    const Merge merge{addressIn(range.substr(0, colon)), addressIn(range.substr(colon + 1)).line};
    if (merge.lastLine > merge.top.line) merges_.push_back(merge);
  }

  // A state that is merged over several rows is stored only in the first, and belongs to each.
  void fillMergedCells() {
    std::ranges::sort(merges_, {}, [](const Merge& merge) { return merge.top.line; });
    const Records stored = std::exchange(sheet_.records, {});
    book_.cellBytes -= stored.bytes();
    // By column: the text, and the last line that has it.
    std::map<std::size_t, std::pair<std::string_view, std::size_t>> running;
    auto next = merges_.begin();
    for (std::size_t record = 0; record < stored.size(); ++record) {
      const std::size_t line = stored.line(record);
      std::erase_if(running, [&](const auto& entry) { return entry.second.second < line; });
      for (; next != merges_.end() && next->top.line <= line; ++next) {
        const std::string_view text = stored.cell(record, next->top.column);
        if (next->top.line == line && !text.empty())
          running[next->top.column] = {text, next->lastLine};
      }
      const std::size_t width =
          std::max(stored.width(record), running.empty() ? 0 : running.rbegin()->first + 1);
      for (std::size_t column = 0; column < width; ++column) {
        const auto merged = running.find(column);
        book_.store(sheet_.records, column,
                    merged == running.end() ? stored.cell(record, column) : merged->second.first);
      }
      sheet_.records.endRecord(line);
    }
  }

  Book& book_;
  Sheet& sheet_;
  std::vector<Merge> merges_;
  std::size_t line_ = 0;
  std::size_t nextColumn_ = 0;
  bool inRow_ = false;
  bool isRowHidden_ = false;
  bool inCell_ = false;
  std::string type_;
  NumberFormat format_ = NumberFormat::plain;
  bool hasFormula_ = false;
  RichText content_;
};

std::string workbookPartOf(Package& package) {
  for (const Package::Relationship& one : package.relationshipsOf("")) {
    if (one.kind == "officeDocument" && one.part.ends_with(".xml")) return one.part;
  }
  refuseFile("this archive is not an .xlsx workbook; unpack it, or save it as .xlsx or CSV");
}

}  // namespace

bool isZipArchive(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }

std::vector<Sheet> readWorkbook(std::string_view bytes, std::size_t bytesMax) {
  Package package(bytes, bytesMax);
  const std::string main = workbookPartOf(package);
  Book book{bytesMax};
  std::map<std::string, std::string, std::less<>> worksheets;
  std::map<std::string, std::string> others;
  for (const Package::Relationship& one : package.relationshipsOf(main)) {
    (one.kind == "worksheet" ? worksheets[one.id] : others[one.kind]) = one.part;
  }
  if (others.contains("sharedStrings")) readStrings(package, others["sharedStrings"], book);
  if (others.contains("styles")) readStyles(package, others["styles"], book);

  std::vector<Sheet> sheets;
  std::vector<std::string> parts;
  package.parse(main, {[&](const XmlTag& tag) {
                  if (tag.name == "workbookPr" && tag.isSet("date1904")) book.countsFrom1904 = true;
                  if (tag.name == "calcPr") book.awaitsCalculation = tag.isSet("fullCalcOnLoad");
                  const auto part = worksheets.find(tag["id"]);
                  if (tag.name != "sheet" || part == worksheets.end()) return;
                  if (sheets.size() == kSheetsMax) {
                    refuseFile(fmt::format("a workbook may have at most {} sheets", kSheetsMax));
                  }
                  sheets.push_back({std::string(tag["name"]),
                                    tag["state"] == "hidden" || tag["state"] == "veryHidden"});
                  parts.push_back(part->second);
                }});
  if (sheets.empty()) refuseFile("this file has no worksheet; save it as .xlsx or CSV");
  for (std::size_t at = 0; at < sheets.size(); ++at) {
    SheetReader(book, sheets[at]).read(package, parts[at]);
  }
  return sheets;
}

}  // namespace lavex::files
