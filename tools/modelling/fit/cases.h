#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/table.h"
#include "engine/model/terms.h"

namespace lavex::fit {

inline constexpr std::size_t kCellsMax = 60'000'000;

// One column of past outcomes.
struct Question {
  std::string title;
  bool numeric = false;
  bool logarithmic = false;
  // The counted cases that answer it.
  double answered = 0;
  // Of the answers: of their logarithms on a log axis, and of 0 and 1 for a yes/no question.
  double mean = 0;
  double sd = 0;
  // For a number: the smallest gap between two answers, in sd.
  double resolution = 0;
  // By row: 0 or 1, a number in sd from the mean, or a place in `choices`. NaN is a blank.
  std::vector<double> answers;
  // For a choice, by answer: its name, its part of the cases, and a standardized number that stands
  // for it in principal components.
  std::vector<std::string> choices;
  std::vector<double> frequencies;
  std::vector<double> scores;

  bool isChoice() const { return !choices.empty(); }
  bool isYesNo() const { return !numeric && !isChoice(); }
  // How many numbers describe one answer to it. See Design.
  std::size_t featureCount() const { return isChoice() ? choices.size() : (numeric ? 2 : 1); }
  // Standardizes them. Equal scores say nothing, and are not taken.
  void setScores(std::vector<double> raw);

  // A question that always came out the same way says nothing about the latent.
  bool varies() const { return sd > 0; }
  // In the file's units, from sd.
  double valueAt(double standardized) const;
  Range rangeOf(double standardizedMean, double standardizedSd) const;
};

struct Cases {
  std::vector<Question> questions;
  // How many cases each row stands for.
  std::vector<double> counts;
  double total = 0;
  // Turns a log-likelihood of standardized numbers into one of the file's own.
  double logJacobian = 0;
  // What the reader decided or left out.
  std::vector<std::string> notes;
};

struct CaseOptions {
  // By default "count", if there is such a column.
  std::string countColumn;
  std::vector<std::string> ignored;
  std::vector<std::string> logarithmic;
  // The columns whose cells name one of several answers.
  std::vector<std::string> choices;
  // Cells that stand for no answer, such as 99.
  std::vector<std::string> missing;
  // Columns whose numbers are real, though they look like such codes or like row numbers.
  std::vector<std::string> numeric;
  // Reads every number as the yes/no question "is it above this?".
  std::optional<double> above;
  files::TableOptions table;
};

// Reads rows of cases and columns of questions, as docs/modellers/fitting.md describes.
Cases readCases(std::string_view bytes, const CaseOptions& options);

// Appends a question from answers in its own units, and standardizes them. Needs `counts`.
void addQuestion(Cases& cases, Question question);

}  // namespace lavex::fit
