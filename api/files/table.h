#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/notes.h"
#include "api/files/records.h"
#include "api/files/spelling.h"
#include "api/files/text.h"

// The one reader for every table that Lavex is given. All refusals name the line and the cause.
namespace lavex::files {

inline constexpr std::size_t kColumnsMax = 20'000;

struct TableOptions {
  // Names to expect in the header. They tell it from a title or notes above it.
  std::vector<std::string> columns;
  std::string encoding = "UTF-8";
  // "dmy" or "mdy", for a file whose own dates do not tell.
  std::string dates;
  std::function<void(double)> progress;
  // The sheet of a workbook. By default, the one that has the expected names.
  std::string sheet;
  // Conditions that a row must meet, like "season>=2000".
  std::vector<std::string> where;
  // Columns to make from the file's own, like "probability=win" or "title=Will Ames win {state}?".
  std::vector<std::string> derived;
  // For a workbook, once it is unpacked.
  std::size_t bytesMax = kFileBytesMax;
  // How the flags for these options start, such as "--" or "--history-". Empty where the user has
  // no flags, so that no message names one.
  std::string flagPrefix;
};

// For a cell that no file holds, such as one of a column that is not there.
inline constexpr Spelling kUnknownSpelling;

// One cell of a Table, which must outlive it.
struct Cell {
  std::string_view raw;
  std::size_t line = 0;
  std::string_view column;
  const Spelling* spelling = &kUnknownSpelling;
  // Whether a refusal may advise a flag of the command line.
  bool hasFlags = false;

  bool empty() const { return raw.empty(); }
  // Whether it is empty, or says so: NA, n/a, null, NaN, a dash.
  bool missing() const;
  // With its line breaks. Refuses bytes that did not fit the file's encoding.
  std::string prose() const;
  // The same on one line.
  std::string text() const;
  // Nothing if it is no number. It still refuses one that has two meanings.
  std::optional<double> tryNumber() const {
    const Parsed<double> parsed = parseNumber(raw, *spelling);
    if (parsed.ambiguous) refuse(parsed.problem);
    return parsed.value;
  }
  double number() const;
  std::int64_t integer() const;
  // A number of people or votes. 1.100 and 1,100 are 1100, unless the file has that decimal mark.
  double count() const;
  // From 0 to 1, or a percentage if the cell or the column's name has a % sign.
  double probability() const { return asProbability(number()); }
  // The same for its number, read already. With `inPercent` it needs no sign.
  double asProbability(double number, bool inPercent = false) const;
  std::int64_t date(DatePrecision precision = DatePrecision::day) const;

  // Refuses with: line 3: probability "high" <problem>
  [[noreturn]] void refuse(std::string_view problem) const;
};

class Table {
 public:
  // Reads delimited text or an .xlsx workbook, and keeps the rows that the options ask for.
  Table(std::string_view bytes, const TableOptions& options);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  // Whether any of the expected columns is named, without reading the whole table.
  static bool hasHeader(std::string_view bytes, const TableOptions& options);

  const std::vector<std::string>& header() const { return header_; }
  // The column with one of these names, whatever their case and punctuation.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
  // Refuses if there is none.
  std::size_t column(std::string_view name) const;
  // For a message: line 1 has "a", "b"
  std::string describeHeader() const;

  std::size_t rows() const { return kept_ ? kept_->size() : records_.size() - firstRow_; }
  std::size_t line(std::size_t row) const { return records_.line(recordOf(row)); }
  std::string_view raw(std::size_t row, std::size_t column) const {
    return records_.cell(recordOf(row), column);
  }
  Cell cell(std::size_t row, std::size_t column) const {
    return {raw(row, column), line(row), header_[column], &spelling_, hasFlags_};
  }
  // The rows above the header. Each cell's `column` is its row's first cell.
  std::vector<std::vector<Cell>> preamble() const;
  // The lines below the header that hold separators and nothing else, and are not rows.
  std::vector<std::size_t> emptyLines() const;

  // Both drop rows, and number the rest anew.
  void keepRows(const std::function<bool(std::size_t)>& isKept);
  void filter(const std::vector<std::string>& conditions, const std::string& flag);

  // What was left out, assumed or doubted. Whoever reads the table adds to it.
  Notes& notes() { return notes_; }
  const Notes& notes() const { return notes_; }

 private:
  std::size_t recordOf(std::size_t row) const { return kept_ ? (*kept_)[row] : firstRow_ + row; }
  // Both return whether the header has an expected name.
  bool readText(std::string_view bytes, const TableOptions& options);
  bool readSheet(std::string_view bytes, const TableOptions& options);
  void takeHeader(std::size_t line);
  void checkWidths() const;
  void learnSpelling();
  void derive(const TableOptions& options);

  Records records_;
  std::size_t firstRow_ = 0;
  std::vector<std::string> header_;
  std::vector<std::string> keys_;
  Spelling spelling_;
  bool hasFlags_ = false;
  // The records that are rows, once any has been dropped.
  std::optional<std::vector<std::uint32_t>> kept_;
  Notes notes_;
};

}  // namespace lavex::files
