#include "tools/modelling/fit/cases.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/model/binned.h"
#include "engine/numeric/vector.h"

namespace lavex::fit {
namespace {

double smallestGap(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  double gap = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) gap = std::min(gap, values[i] - values[i - 1]);
  }
  return gap;
}

}  // namespace

double Question::valueAt(double standardized) const {
  const double value = mean + sd * standardized;
  return logarithmic ? std::exp(value) : value;
}

Range Question::rangeOf(double standardizedMean, double standardizedSd) const {
  const double halfWidth = kRangeHalfWidth * standardizedSd;
  return {valueAt(standardizedMean), valueAt(standardizedMean - halfWidth),
          valueAt(standardizedMean + halfWidth)};
}

void Question::setScores(std::vector<double> raw) {
  const double centre = dot(frequencies, raw);
  double variance = 0;
  for (std::size_t c = 0; c < raw.size(); ++c)
    variance += frequencies[c] * std::pow(raw[c] - centre, 2);
  if (variance < 1e-20 || std::isnan(variance)) return;
  for (double& score : raw) score = (score - centre) / std::sqrt(variance);
  scores = std::move(raw);
}

void addQuestion(Cases& cases, Question question) {
  std::vector<double>& answers = question.answers;
  if (question.logarithmic) {
    for (double& answer : answers) answer = std::log(answer);
  }
  const auto countedSum = [&](const auto& term) {
    double sum = 0;
    for (std::size_t row = 0; row < answers.size(); ++row) {
      if (!std::isnan(answers[row])) sum += cases.counts[row] * term(answers[row]);
    }
    return sum;
  };
  question.answered = countedSum([](double /*answer*/) { return 1.0; });
  const double mean = question.mean =
      countedSum([](double answer) { return answer; }) / question.answered;
  question.sd =
      std::sqrt(countedSum([&](double x) { return (x - mean) * (x - mean); }) / question.answered);
  if (question.numeric) {
    for (double& answer : answers) answer = (answer - mean) / question.sd;
    question.resolution = smallestGap(answers);
    cases.logJacobian -=
        question.answered * (std::log(question.sd) + (question.logarithmic ? mean : 0));
  }
  if (question.isChoice()) {
    question.frequencies.resize(question.choices.size());
    for (std::size_t row = 0; row < answers.size(); ++row) {
      if (std::isnan(answers[row])) continue;
      question.frequencies[static_cast<std::size_t>(answers[row])] +=
          cases.counts[row] / question.answered;
    }
    std::vector<double> places(question.choices.size());
    std::iota(places.begin(), places.end(), 0.0);
    question.setScores(places);
  }
  cases.questions.push_back(std::move(question));
}

}  // namespace lavex::fit
