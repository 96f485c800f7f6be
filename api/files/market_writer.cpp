#include "api/files/market_writer.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>

#include "api/files/spelling.h"

namespace lavex::files {
namespace {

// Enough to tell 0.999999 from 1, and the ends of a narrow range far from 0.
constexpr int kDigitsWritten = 10;

std::string csvCell(std::string text) {
  // A leading space keeps a spreadsheet from running the text as a formula. Table trims it.
  if (text.find_first_of("=+-@") == 0 && !parseNumber(text, {.decimalPoint = true}).value) {
    text.insert(0, " ");
  } else if (text.find_first_of(",;|\"\t\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted(2 * text.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
  return quoted;
}

// Gains a column when a row first has a value for it.
class GrowingTable {
 public:
  explicit GrowingTable(int digits) : digits_(digits) {}

  void startRow() { rows_.emplace_back(); }

  void put(const std::string& column, std::string text) {
    std::vector<std::string>& header = rows_[0];
    const std::size_t at = std::ranges::find(header, column) - header.begin();
    if (at == header.size()) header.push_back(column);
    rows_.back().resize(header.size());
    rows_.back()[at] = std::move(text);
  }

  void put(const std::string& column, double number) {
    put(column, fmt::format("{:.{}g}", number, digits_));
  }

  void putEstimate(const Estimate& estimate, const std::string& suffix) {
    if (const auto* distribution = std::get_if<Distribution>(&estimate)) {
      return put("distribution" + suffix,
                 fmt::format("{:.{}g}", fmt::join(*distribution, "|"), digits_));
    }
    const auto* range = std::get_if<Range>(&estimate);
    if (range == nullptr) return put("probability" + suffix, std::get<double>(estimate));
    put("median" + suffix, range->median);
    put("low" + suffix, range->low);
    put("high" + suffix, range->high);
  }

  TextRows finish() {
    for (auto& row : rows_) row.resize(rows_[0].size());
    return std::move(rows_);
  }

 private:
  int digits_;
  TextRows rows_{{}};
};

void putAnswers(GrowingTable& table, const QuestionTerms& question) {
  const Answers& answers = question.answers;
  if (answers.isYesNo()) return;
  if (answers.isChoice()) {
    return table.put("choices", fmt::format("{}", fmt::join(question.levels, "|")));
  }
  table.put("kind", "numeric");
  table.put("min", answers.min);
  table.put("max", answers.max);
  table.put("bins", answers.bins);
  if (answers.logarithmic) table.put("scale", "log");
}

}  // namespace

std::string csvOf(const TextRows& rows) {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row) text.append(csvCell(cell)).append(",");
    text.back() = '\n';
  }
  return text;
}

std::vector<std::string> scenarioNames(const CreateMarket& market) {
  const auto* scenarios = std::get_if<ScenarioTerms>(&market.latent);
  return scenarios != nullptr ? scenarios->names : std::vector<std::string>();
}

std::vector<std::string> factorNames(const CreateMarket& market) {
  std::vector<std::string> names;
  if (!std::holds_alternative<FactorTerms>(market.latent)) return names;
  for (const LatentLabels& labels : market.text.latents) names.push_back(labels.name);
  return names;
}

TextRows indicatorTable(const CreateMarket& market, int digits) {
  const std::vector<std::string> scenarios = scenarioNames(market);
  const std::vector<std::string> factors = factorNames(market);
  GrowingTable table(digits);
  for (const IndicatorDraft& indicator : market.indicators) {
    const Forecast& forecast = indicator.forecast;
    table.startRow();
    table.put("title", indicator.terms.title);
    if (forecast.overall) table.putEstimate(*forecast.overall, "");
    for (std::size_t k = 0; k < forecast.byScenario.size(); ++k) {
      table.putEstimate(forecast.byScenario[k], " if " + scenarios.at(k));
    }
    for (std::size_t d = 0; d < forecast.loadings.size(); ++d) {
      table.put(factors.empty() ? "loading" : "loading on " + factors.at(d), forecast.loadings[d]);
    }
    putAnswers(table, indicator.terms);
  }
  return table.finish();
}

std::string writeMarketFile(const CreateMarket& market) {
  TextRows settings{{"#title", market.text.title}};
  const auto* continuous = std::get_if<ContinuousTerms>(&market.latent);
  if (continuous != nullptr && continuous->link == Link::logit)
    settings.push_back({"#link", "logit"});
  if (const auto* scenarios = std::get_if<ScenarioTerms>(&market.latent)) {
    for (std::size_t k = 0; k < scenarios->names.size(); ++k) {
      settings.push_back({"#scenario", scenarios->names[k],
                          fmt::format("{:.{}g}", scenarios->weights[k], kDigitsWritten)});
    }
  }
  for (const std::string& factor : factorNames(market)) settings.push_back({"#factor", factor});
  return csvOf(settings) + csvOf(indicatorTable(market, kDigitsWritten));
}

}  // namespace lavex::files
