#include "api/files/indicator_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <sstream>

#include "api/files/indicator_index.h"
#include "api/files/labels.h"
#include "api/files/text.h"
#include "engine/model/limits.h"

namespace lavex::files {
namespace {

constexpr int kBinsDefault = 40;
constexpr std::array kIndicatorFields{
    "title",    "questionId", "criteria", "closesAt",     "probability", "loading",
    "weight",   "outcome",    "kind",     "min",          "max",         "bins",
    "scale",    "unit",       "levels",   "median",       "low",         "high",
    "manifold", "answer",     "choices",  "distribution", "closedMin",   "closedMax"};
constexpr std::array<std::pair<const char*, const char*>, 8> kFieldAliases{
    {{"question", "title"},
     {"chance", "probability"},
     {"prob", "probability"},
     {"loadings", "loading"},
     {"closes", "closesAt"},
     {"close date", "closesAt"},
     {"close time", "closesAt"},
     {"resolution criteria", "criteria"}}};
// `lavex polls` writes these beside its beliefs, so they are ignored without a warning.
constexpr std::array kReportColumns{"state", "margin", "sd", "polls", "model", "date"};

// Appends the name unless it is listed, and returns the spelling in the list.
std::string findOrAdd(std::vector<std::string>& names, const std::string& name, std::size_t limit) {
  const auto found = std::ranges::find(names, labelKey(name), labelKey);
  if (found != names.end()) return *found;
  if (names.size() >= limit) {
    refuseFile(fmt::format("{} is past the limit of {} scenarios or {} factors", inQuotes(name),
                           kScenariosMax, kFactorsMax));
  }
  return names.emplace_back(name);
}

std::vector<std::string> levelsIn(const Cell& cell, bool isChoice) {
  std::vector<std::string> levels = listed(cell.text(), '|');
  if (levels.size() < 3 || levels.size() > kBinsMax) {
    cell.refuse(fmt::format("must name 3 to {} {}", kBinsMax,
                            isChoice ? "answers, like Ann|Bo|Cy; two answers are a yes/no question"
                                     : "levels, like low|middle|high"));
  }
  return levels;
}

bool isYes(const Cell& cell) {
  const std::optional<bool> yes = cell.empty() ? false : parseYesNo(cell.raw);
  if (!yes) cell.refuse("is not yes or no");
  return *yes;
}

// A year of two digits is taken to be 2000 to 2068, and only where the question's range, if that
// is known, lies nearer to it than to the same day of another century.
double readDate(const Cell& cell, const Answers& answers, DatePrecision precision) {
  constexpr double kYear2000Ms = 946'684'800'000;
  constexpr double kHalfCenturyMs = 50 * 365.25 * 86'400'000;
  const auto date = static_cast<double>(cell.date(precision));
  const bool hasRange = answers.min != 0 || answers.max != 0;
  const bool isFar = hasRange && std::max(std::abs(answers.min - date),
                                          std::abs(answers.max - date)) >= kHalfCenturyMs;
  if (lacksCentury(cell.raw) && (date < kYear2000Ms || isFar)) {
    cell.refuse("could be in either of two centuries; write the year with four digits");
  }
  return date;
}

// The time 0 would mean "never closes". The server refuses every other time that has passed.
Time readCloseTime(const Cell& cell) {
  const auto time = static_cast<std::int64_t>(readDate(cell, {}, DatePrecision::day));
  if (time <= 0) cell.refuse("has passed");
  return Time{time};
}

double readForecastValue(const Cell& cell, const QuestionTerms& question) {
  const double value = readValue(cell, question, DatePrecision::period);
  if (question.answers.logarithmic && value <= 0) cell.refuse("must be above 0 on a log axis");
  return value;
}

}  // namespace

std::vector<std::string> marketColumnNames() {
  std::vector<std::string> names(kIndicatorFields.begin(), kIndicatorFields.end());
  for (const auto& [alias, field] : kFieldAliases) names.emplace_back(alias);
  return names;
}

std::optional<std::size_t> findTitleColumn(const Table& table) {
  return table.find({"title", "question"});
}

double readValue(const Cell& cell, const QuestionTerms& question, DatePrecision precision) {
  if (question.answers.kind == AnswerKind::date) return readDate(cell, question.answers, precision);
  if (question.answers.kind == AnswerKind::numeric) {
    // On an axis in percent, 3% is 3.
    const bool inPercent = question.unit == "%" && cell.raw.ends_with('%');
    Cell bare = cell;
    if (inPercent) bare.raw = cell.raw.substr(0, cell.raw.find_last_not_of(" %") + 1);
    return bare.number();
  }
  const auto level = std::ranges::find(question.levels, labelKey(cell.raw), labelKey);
  if (level == question.levels.end()) {
    cell.refuse(question.answers.isChoice() ? "is not one of the question's choices"
                                            : "is not one of the question's levels");
  }
  return static_cast<double>(level - question.levels.begin());
}

Range readRange(const Cell& median, const Cell& low, const Cell& high,
                const QuestionTerms& question) {
  Range range{readForecastValue(median, question), readForecastValue(low, question),
              readForecastValue(high, question)};
  // A level spans half a step on each side, so an end may lie in the median's own level.
  if (question.answers.kind == AnswerKind::ordered) {
    if (range.low == range.median) range.low -= 0.5;
    if (range.high == range.median) range.high += 0.5;
  }
  if (range.low >= range.median) low.refuse("must be below the median");
  if (range.high <= range.median) high.refuse("must be above the median");
  requirePossible(low, range.low, question.answers);
  requirePossible(high, range.high, question.answers);
  return range;
}

std::vector<double> readProbabilities(const Cell& cell) {
  std::vector<double> probabilities;
  for (const std::string& entry : listed(cell.text(), '|')) {
    if (entry.empty()) cell.refuse("has an empty entry");
    Cell part = cell;
    part.raw = entry;
    probabilities.push_back(part.probability());
  }
  return probabilities;
}

Distribution readDistribution(const Cell& cell, std::size_t count) {
  constexpr double kRoundingMax = 0.02;
  if (cell.empty()) cell.refuse("");
  Distribution distribution = readProbabilities(cell);
  if (count != 0 && distribution.size() != count) {
    cell.refuse(fmt::format("must have {} probabilities, one for each answer, and has {}", count,
                            distribution.size()));
  }
  const double sum = std::reduce(distribution.begin(), distribution.end());
  if (std::abs(sum - 1) > kRoundingMax) {
    cell.refuse(fmt::format("adds up to {:.4g}%, and must add up to 100%", 100 * sum));
  }
  return distribution;
}

void requirePossible(const Cell& cell, double value, const Answers& answers) {
  if (answers.closedMin && value < answers.min) cell.refuse("is below min, and that end is closed");
  if (answers.closedMax && value > answers.max) cell.refuse("is above max, and that end is closed");
}

class IndicatorRows::Row {
 public:
  Row(const IndicatorRows& file, std::size_t row) : file_(file), row_(row) {}

  std::pair<IndicatorDraft, RowSource> read() {
    RowSource source{file_.table_.line(row_), cell("manifold").text()};
    if (source.manifoldMarket.empty()) {
      readQuestion();
      readEstimates();
    } else {
      source.manifoldAnswer = cell("answer").text();
    }
    if (file_.scenarios_.empty()) readLoadings();
    if (const Cell weight = cell("weight"); !weight.empty()) indicator_.weight = weight.integer();
    return {indicator_, source};
  }

 private:
  void readEstimates() {
    if (file_.scenarios_.empty()) indicator_.forecast.overall = estimate("");
    for (const std::string& scenario : file_.scenarios_) {
      indicator_.forecast.byScenario.push_back(estimate(" if " + scenario));
    }
  }

  // Empty if there is no such column. `field` names it in refusals, so it must outlive the cell.
  Cell cell(std::string_view field) const {
    const auto column = file_.columns_.find(std::string(field));
    if (column == file_.columns_.end()) return {{}, file_.table_.line(row_), field};
    return file_.table_.cell(row_, column->second);
  }

  void readQuestion() {
    const Cell title = cell("title");
    if (const Cell id = cell("questionId"); !id.empty()) {
      indicator_.question = readQuestionId(id);
    } else {
      if (title.empty() || nameKey(title.raw) == "total") title.refuse("is not a question");
      terms_.title = title.text();
      terms_.criteria = cell("criteria").prose();
      if (const Cell time = cell("closesAt"); !time.empty()) terms_.closesAt = readCloseTime(time);
    }
    terms_.answers.kind = kind();
    if (terms_.answers.hasLevels()) {
      readLevels();
    } else if (!terms_.answers.isYesNo()) {
      readAxis();
    }
  }

  void readLevels() {
    const bool isChoice = terms_.answers.isChoice();
    if (!cell("choices").empty() && !cell("levels").empty())
      cell("choices").refuse("does not go with levels");
    const Cell names = cell(cell("choices").empty() ? "levels" : "choices");
    // A row about an existing question needs no names beside a distribution.
    if (names.empty() && !firstEstimateCell("distribution").empty()) return;
    terms_.levels = levelsIn(names.empty() && isChoice ? cell("choices") : names, isChoice);
    terms_.answers.bins = static_cast<int>(terms_.levels.size());
  }

  // The cell of the only estimate, or of the first scenario's.
  Cell firstEstimateCell(std::string_view field) const {
    if (file_.scenarios_.empty()) return cell(field);
    Cell first = cell(fmt::format("{} if {}", field, file_.scenarios_[0]));
    first.column = field;
    return first;
  }

  AnswerKind kind() const {
    using enum AnswerKind;
    const Cell given = cell("kind");
    const std::string key = nameKey(given.raw);
    if (key == "yesno" || key == "binary") return yesNo;
    if (key == "numeric" || key == "number") return numeric;
    if (key == "date") return date;
    if (key == "ordered") return ordered;
    if (key == "choice" || key == "multiplechoice") return choice;
    if (!given.empty()) given.refuse("is not yes/no, choice, numeric, date or ordered");

    if (!cell("choices").empty()) return choice;
    if (!cell("levels").empty()) return ordered;
    const Cell sample = cell("min").empty() ? firstEstimateCell("median") : cell("min");
    if (sample.empty()) return firstEstimateCell("distribution").empty() ? yesNo : choice;
    const auto parsed = parseDate(sample.raw, *sample.spelling, DatePrecision::period);
    return !sample.tryNumber() && (parsed.value || parsed.ambiguous) ? date : numeric;
  }

  // By default a distribution has an entry for each bin and for each open end.
  int binCount() const {
    if (const Cell bins = cell("bins"); !bins.empty()) {
      const std::int64_t count = bins.integer();
      if (count < 1 || count > kBinsMax) bins.refuse(fmt::format("must be from 1 to {}", kBinsMax));
      return static_cast<int>(count);
    }
    const Cell distribution = firstEstimateCell("distribution");
    if (distribution.empty()) return kBinsDefault;
    const int tails = (terms_.answers.closedMin ? 0 : 1) + (terms_.answers.closedMax ? 0 : 1);
    return static_cast<int>(std::clamp<std::int64_t>(
        std::ssize(listed(distribution.text(), '|')) - tails, 1, kBinsMax));
  }

  void readAxis() {
    terms_.unit = cell("unit").text();
    if (!cell("questionId").empty()) return;
    Answers& answers = terms_.answers;
    answers.closedMin = isYes(cell("closedMin"));
    answers.closedMax = isYes(cell("closedMax"));
    answers.bins = binCount();
    if (const Cell scale = cell("scale"); !scale.empty()) {
      const std::string key = nameKey(scale.raw);
      answers.logarithmic = key == "log" || key == "logarithmic";
      if (key != "linear" && !answers.logarithmic) scale.refuse("is not linear or log");
    }
    // Until `max` is read, `min` alone decides the century of a two-digit year.
    answers.min = answers.max = readForecastValue(cell("min"), terms_);
    answers.max = readForecastValue(cell("max"), terms_);
  }

  Estimate estimate(const std::string& suffix) const {
    const Answers& answers = terms_.answers;
    const std::string distributionField = "distribution" + suffix;
    const Cell distribution = cell(distributionField);
    if (answers.isYesNo()) {
      if (!distribution.empty()) distribution.refuse("does not go with a yes/no question");
      const std::string field = "probability" + suffix;
      const Cell given = cell(field);
      const double probability = std::clamp(given.probability(), file_.clip_, 1 - file_.clip_);
      if (probability != given.probability()) {
        file_.table_.notes().add(
            given.line,
            fmt::format("its probability is kept {} away from 0 and 1; see --clip", file_.clip_));
      }
      if (probability < kProbabilityMin || probability > kProbabilityMax) {
        given.refuse(fmt::format("must be from 0.000001 to 0.999999{}",
                                 given.hasFlags ? "; see --clip" : ""));
      }
      return probability;
    }
    const std::string unused = "probability" + suffix;
    const bool isChoice = answers.isChoice();
    if (!cell(unused).empty()) {
      cell(unused).refuse(isChoice
                              ? "does not go with a choice; give a distribution like 50%|30%|20%"
                              : "does not go with a number, date or level");
    }
    const std::array fields{"median" + suffix, "low" + suffix, "high" + suffix};
    if (isChoice || !distribution.empty()) {
      for (const std::string& field : fields) {
        if (!cell(field).empty()) cell(field).refuse("does not go with a choice or a distribution");
      }
      return readDistribution(distribution, answers.bins == 0 ? 0 : answers.categories());
    }
    return readRange(cell(fields[0]), cell(fields[1]), cell(fields[2]), terms_);
  }

  static double loadingIn(const Cell& given) {
    const double loading = given.number();
    if (std::abs(loading) > kLoadingMax) given.refuse("must be from -0.99 to 0.99");
    return loading;
  }

  void readLoadings() {
    std::vector<double>& loadings = indicator_.forecast.loadings;
    if (const Cell given = cell("loading"); !given.empty()) {
      if (!file_.factors_.empty()) given.refuse("must name its latent, as in \"loading on NAME\"");
      loadings = {loadingIn(given)};
    }
    for (const std::string& factor : file_.factors_) {
      const std::string field = "loading on " + factor;
      loadings.push_back(cell(field).empty() ? 0 : loadingIn(cell(field)));
    }
  }

  const IndicatorRows& file_;
  std::size_t row_;
  IndicatorDraft indicator_;
  QuestionTerms& terms_ = indicator_.terms;
};

IndicatorRows::IndicatorRows(Table& table, std::vector<std::string> scenarios,
                             std::vector<std::string> factors, double clip)
    : table_(table), clip_(clip), scenarios_(std::move(scenarios)), factors_(std::move(factors)) {
  for (const char* field : kIndicatorFields) {
    if (const auto column = table.find({field})) columns_[field] = *column;
  }
  for (const auto& [alias, field] : kFieldAliases) {
    if (const auto column = table.find({alias})) columns_.emplace(field, *column);
  }
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    std::istringstream words(name);
    std::string field;
    std::string joint;
    std::string rest;
    std::getline(words >> field >> joint >> std::ws, rest);
    field = labelKey(field).append(" ").append(labelKey(joint)).append(" ");
    if (field == "loading on " && !rest.empty()) {
      field += findOrAdd(factors_, rest, kFactorsMax);
    } else if (!rest.empty() &&
               (field == "probability if " || field == "median if " || field == "low if " ||
                field == "high if " || field == "distribution if ")) {
      field += findOrAdd(scenarios_, rest, kScenariosMax);
    } else {
      const auto isThis = [&](const auto& entry) { return entry.second == column; };
      const bool isQuiet = name.empty() || std::ranges::count(kReportColumns, name) > 0;
      if (!isQuiet && std::ranges::none_of(columns_, isThis)) ignored_.push_back(name);
      continue;
    }
    if (!columns_.emplace(field, column).second)
      refuseFile("2 columns are named " + inQuotes(name));
  }
  if (columns_.contains("manifold")) return;
  if (!columns_.contains("title") && !columns_.contains("questionId")) table.column("title");
  if (scenarios_.empty() && !columns_.contains("probability") && !columns_.contains("median") &&
      !columns_.contains("distribution")) {
    table.column(columns_.contains("choices") ? "distribution" : "probability");
  }
}

std::pair<IndicatorDraft, RowSource> IndicatorRows::read(std::size_t row) const {
  return Row(*this, row).read();
}

}  // namespace lavex::files
