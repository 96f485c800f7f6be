#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "api/files/labels.h"
#include "api/files/repeats.h"
#include "api/files/text.h"
#include "engine/model/limits.h"
#include "tools/modelling/fit/cases.h"
#include "tools/modelling/fit/missing_codes.h"

namespace lavex::fit {
namespace {

using files::inQuotes;
using files::refuseFile;

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();
constexpr double kCountMax = 1e12;
constexpr double kNumberMax = 1e15;
// Columns that date or sum up a case, rather than ask about it.
constexpr std::array<std::string_view, 3> kLabelNames{"year", "date", "total"};

struct Column {
  std::size_t index = 0;
  bool logarithmic = false;
  bool isTakenAsItIs = false;
  bool isChoice = false;
  // A choice's answers, in order of appearance.
  files::Labels choices;
  MissingCodes codes;
  std::vector<double> answers;
  // The first three different answers.
  std::vector<double> distinct;
  std::optional<files::Cell> firstWord;
  std::optional<files::Cell> firstUnreadable;
  // Answers such as "yes", once they have been understood.
  std::map<std::string_view, double> words;

  bool isCoded(double no, double yes) const {
    return std::ranges::all_of(distinct, [&](double x) { return x == no || x == yes; });
  }
};

class CaseReader {
 public:
  CaseReader(std::string_view bytes, const CaseOptions& options)
      : options_(options), table_(bytes, options.table) {
    for (const std::string& code : options.missing) {
      missingWords_.insert(files::labelKey(code));
      if (const auto number = files::parseNumber(code).value) missingNumbers_.insert(*number);
    }
  }

  Cases read() {
    requireClearHeader();
    countColumn_ = options_.countColumn.empty() ? table_.find({"count", "counts", "freq"})
                                                : table_.column(options_.countColumn);
    std::vector<Column> columns = questionColumns();
    dropRepeatedCases();
    readCounts();
    makeRoom(columns);
    for (const std::size_t row : rows_) {
      for (Column& column : columns) readAnswer(row, column);
    }
    std::erase_if(columns, [&](const Column& column) { return !holdsAnswers(column); });
    const auto anyPair = [&](double no) {
      return std::ranges::any_of(columns, [&](const Column& column) {
        return column.distinct.size() == 2 && column.isCoded(no, no + 1);
      });
    };
    oneMeansNo_ = anyPair(1) && !anyPair(0);
    if (oneMeansNo_) table_.notes().add("reading 1 as NO and 2 as YES");
    requireRoomForChoices(columns);
    for (Column& column : columns) add(std::move(column));
    dropUnanswered();
    cases_.notes = table_.notes().sentences();
    return std::move(cases_);
  }

 private:
  // No column's name is known beforehand, so the header is only the row with the most words.
  void requireClearHeader() const {
    if (table_.rows() == 0) refuseFile("the file has no cases below its header");
    for (const std::vector<files::Cell>& row : table_.preamble()) {
      if (row.size() < table_.header().size() || row[0].raw.starts_with('#')) continue;
      refuseFile(
          fmt::format("cannot tell whether line {} is the header; start the name of every "
                      "column with a letter",
                      row[0].line));
    }
  }

  // Two cases may well have the same answers. Only an id shows that a row is there twice.
  void dropRepeatedCases() {
    if (!idColumn_) return;
    std::vector<std::size_t> all(table_.header().size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::uint32_t> firsts = files::firstRowsAlike(table_, all);
    table_.keepRows([&](std::size_t row) {
      if (firsts[row] == row || table_.raw(row, *idColumn_).empty()) return true;
      table_.notes().add(table_.line(firsts[row]), "a repeated case counts once");
      table_.notes().add(table_.line(row), "a repeated case counts once");
      return false;
    });
  }

  void readCounts() {
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const double count = countColumn_ ? table_.cell(row, *countColumn_).count() : 1;
      if (count < 0 || count > kCountMax) {
        table_.cell(row, *countColumn_).refuse("must be from 0 to a million million");
      }
      if (count == 0) continue;
      rows_.push_back(row);
      cases_.counts.push_back(count);
    }
    if (const files::Cell last = table_.cell(table_.rows() - 1, 0);
        files::nameKey(last.raw) == "total") {
      last.refuse("is not a case");
    }
    if (rows_.empty()) refuseFile("every row has a count of 0");
  }

  std::vector<Column> questionColumns() {
    std::set<std::size_t> ignored;
    std::set<std::size_t> logarithmic;
    for (const std::string& name : options_.ignored) ignored.insert(table_.column(name));
    for (const std::string& name : options_.logarithmic) logarithmic.insert(table_.column(name));
    std::set<std::size_t> numeric;
    for (const std::string& name : options_.numeric) numeric.insert(table_.column(name));
    std::set<std::size_t> choices;
    for (const std::string& name : options_.choices) choices.insert(table_.column(name));
    std::vector<Column> columns;
    std::set<std::string> titles;
    for (std::size_t index = 0; index < table_.header().size(); ++index) {
      const std::string& name = table_.header()[index];
      if (index == countColumn_ || ignored.contains(index)) continue;
      const bool mayBeLabel =
          !numeric.contains(index) && !logarithmic.contains(index) && !choices.contains(index);
      if (mayBeLabel && files::isRowLabel(table_, index)) {
        skip(index, "labels the cases");
        if (files::countsRows(table_, index)) idColumn_ = index;
      } else if (mayBeLabel && std::ranges::count(kLabelNames, files::nameKey(name)) > 0) {
        skip(index, "labels the cases");
      } else if (titles.insert(files::labelKey(name)).second) {
        columns.push_back(
            {index, logarithmic.contains(index), numeric.contains(index), choices.contains(index)});
      } else {
        refuseFile(fmt::format("2 columns are named {}; the first row must name the questions",
                               inQuotes(name)));
      }
    }
    return columns;
  }

  void makeRoom(std::vector<Column>& columns) const {
    if (columns.size() > kIndicatorsMax || columns.size() * rows_.size() > kCellsMax) {
      refuseFile(
          fmt::format("the file has {} questions and {} rows, and the limits are {} "
                      "questions and {} cells",
                      columns.size(), rows_.size(), kIndicatorsMax, kCellsMax));
    }
    for (Column& column : columns) column.answers.reserve(rows_.size());
  }

  // Each answer of a choice takes as much memory as a whole yes/no question.
  void requireRoomForChoices(const std::vector<Column>& columns) const {
    std::size_t width = 0;
    for (const Column& column : columns)
      width += std::max<std::size_t>(1, column.choices.names().size());
    if (width * rows_.size() > kCellsMax) {
      refuseFile(fmt::format(
          "with a cell for each answer of a choice, the file is past the limit of {} cells",
          kCellsMax));
    }
  }

  // "None" is a likely name for an answer, so it is no blank here.
  double choiceIn(const files::Cell& cell, Column& column) const {
    const bool isCode = !missingWords_.empty() && missingWords_.contains(files::labelKey(cell.raw));
    if (isCode || (cell.missing() && files::labelKey(cell.raw) != "none")) return kBlank;
    if (cell.raw.find('|') != std::string_view::npos)
      cell.refuse("has a bar, which a market file puts between answers");
    const std::size_t answer = column.choices.idOf(cell);
    if (answer >= static_cast<std::size_t>(kBinsMax))
      cell.refuse(fmt::format("is past the limit of {} different answers", kBinsMax));
    return static_cast<double>(answer);
  }

  void readAnswer(std::size_t row, Column& column) const {
    if (column.isChoice)
      return column.answers.push_back(choiceIn(table_.cell(row, column.index), column));
    const std::string_view raw = table_.raw(row, column.index);
    const bool isDigit = raw.size() == 1 && raw[0] >= '0' && raw[0] <= '9' && !column.logarithmic;
    const double answer = isDigit ? judged(raw[0] - '0', row, column) : answerIn(row, column);
    column.answers.push_back(answer);
    if (column.distinct.size() < 3 && !std::isnan(answer) &&
        std::ranges::count(column.distinct, answer) == 0) {
      column.distinct.push_back(answer);
    }
  }

  double judged(double number, std::size_t row, Column& column) const {
    if (missingNumbers_.contains(number)) return kBlank;
    if (!column.isTakenAsItIs) column.codes.add(number, row);
    return options_.above ? static_cast<double>(number > *options_.above) : number;
  }

  double answerIn(std::size_t row, Column& column) const {
    const files::Cell cell = table_.cell(row, column.index);
    if (const auto known = column.words.find(cell.raw); known != column.words.end()) {
      return known->second;
    }
    if (const std::optional<double> number = cell.tryNumber()) {
      if (missingNumbers_.contains(*number)) return kBlank;
      if (std::abs(*number) > kNumberMax) cell.refuse("is past the limit of 1e15");
      if (*number <= 0 && column.logarithmic) cell.refuse("must be above 0 on a log axis");
      return judged(*number, row, column);
    }
    if (cell.missing() ||
        (!missingWords_.empty() && missingWords_.contains(files::labelKey(cell.raw)))) {
      return column.words[cell.raw] = kBlank;
    }
    if (const std::optional<bool> yes = files::parseYesNo(cell.raw)) {
      if (!column.firstWord) column.firstWord = cell;
      return column.words[cell.raw] = *yes ? 1 : 0;
    }
    if (!column.firstUnreadable) column.firstUnreadable = cell;
    return kBlank;
  }

  bool holdsAnswers(const Column& column) {
    if (column.isChoice) return true;
    if (column.distinct.empty()) {
      skip(column.index,
           column.firstUnreadable ? "holds text; --choice makes it a question" : "is empty");
      return false;
    }
    if (column.firstUnreadable) {
      column.firstUnreadable->refuse(
          "is not YES, NO or a number; --missing names a code for no answer, and --ignore leaves a "
          "column out");
    }
    if (const auto code = column.codes.suspect()) {
      table_.cell(code->row, column.index)
          .refuse(
              fmt::format("looks like a code for no answer; give --missing {} if it is, or else "
                          "--numeric {}",
                          code->value, inQuotes(table_.header()[column.index])));
    }
    if (column.firstWord && !column.isCoded(0, 1)) column.firstWord->refuse("is among numbers");
    return true;
  }

  void add(Column column) {
    const std::string title = files::Cell{table_.header()[column.index], 0, "the column"}.text();
    if (column.isChoice) {
      if (column.logarithmic || column.choices.names().size() < 3) {
        refuseFile(inQuotes(title) +
                   " needs three or more different answers, and no --log, to be a --choice");
      }
      return addQuestion(cases_, {.title = title,
                                  .answers = std::move(column.answers),
                                  .choices = column.choices.names()});
    }
    const bool numeric = column.distinct.size() > 2;
    if (column.logarithmic && !numeric)
      refuseFile(inQuotes(title) + " has too few values for --log");
    if (numeric && !column.isTakenAsItIs) doubtStrayAnswer(column);
    const double highest = std::ranges::max(column.distinct);
    if (oneMeansNo_ && !column.firstWord && column.isCoded(1, 2)) {
      for (double& answer : column.answers) answer -= 1;
    } else if (!numeric && !column.isCoded(0, 1)) {
      if (column.distinct.size() == 1) return skip(column.index, "holds a single number");
      table_.notes().add(fmt::format("reading {} as YES in {}", highest, inQuotes(title)));
      for (double& answer : column.answers) {
        if (!std::isnan(answer)) answer = answer == highest ? 1 : 0;
      }
    }
    addQuestion(cases_, {.title = title,
                         .numeric = numeric,
                         .logarithmic = column.logarithmic,
                         .answers = std::move(column.answers)});
  }

  // One slip of the finger turns a yes/no question into a number.
  void doubtStrayAnswer(const Column& column) {
    constexpr double kCasesMin = 20;
    std::map<double, std::vector<std::size_t>> rowsByAnswer;
    for (std::size_t row = 0; row < rows_.size() && rowsByAnswer.size() <= 3; ++row) {
      if (!std::isnan(column.answers[row])) rowsByAnswer[column.answers[row]].push_back(row);
    }
    if (rowsByAnswer.size() > 3 ||
        std::reduce(cases_.counts.begin(), cases_.counts.end()) < kCasesMin)
      return;
    for (const auto& [answer, rows] : rowsByAnswer) {
      if (rows.size() > 1 || cases_.counts[rows[0]] > 1) continue;
      table_.notes().add(
          table_.line(rows_[rows[0]]),
          fmt::format("its {} alone makes {} a number, and not yes or no; see --missing", answer,
                      inQuotes(table_.header()[column.index])));
    }
  }

  // Such rows would only inflate the number of cases in the BIC.
  void dropUnanswered() {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const auto isBlank = [&](const Question& asked) { return std::isnan(asked.answers[row]); };
      if (std::ranges::all_of(cases_.questions, isBlank)) {
        cases_.counts[row] = 0;
        table_.notes().add(table_.line(rows_[row]), "left out, since it has no answer");
      }
      cases_.total += cases_.counts[row];
    }
  }

  void skip(std::size_t index, std::string_view reason) {
    const std::string& name = table_.header()[index];
    table_.notes().add(fmt::format("ignoring the column {}, which {}",
                                   name.empty() ? std::to_string(index + 1) : inQuotes(name),
                                   name.empty() ? "has no name" : reason));
  }

  const CaseOptions& options_;
  files::Table table_;
  std::set<double> missingNumbers_;
  std::set<std::string> missingWords_;
  std::optional<std::size_t> countColumn_;
  std::optional<std::size_t> idColumn_;
  // Those with a count above 0.
  std::vector<std::size_t> rows_;
  bool oneMeansNo_ = false;
  Cases cases_;
};

}  // namespace

Cases readCases(std::string_view bytes, const CaseOptions& options) {
  return CaseReader(bytes, options).read();
}

}  // namespace lavex::fit
