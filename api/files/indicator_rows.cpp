#include "api/files/indicator_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

#include "api/files/text.h"
#include "engine/model/limits.h"

namespace lavex::files {
namespace {

using nlohmann::json;

constexpr std::array kIndicatorFields{
    "title",   "questionId", "criteria", "closesAt", "probability", "loading", "weight",
    "outcome", "kind",       "min",      "max",      "bins",        "scale",   "unit",
    "levels",  "median",     "low",      "high",     "manifold",    "answer"};
constexpr std::array<std::pair<const char*, const char*>, 8> kFieldAliases{
    {{"question", "title"},
     {"chance", "probability"},
     {"prob", "probability"},
     {"loadings", "loading"},
     {"closes", "closesAt"},
     {"close date", "closesAt"},
     {"close time", "closesAt"},
     {"resolution criteria", "criteria"}}};
// `lavex polls` writes these beside its beliefs, so they are left out without a word.
constexpr std::array kReportColumns{"state", "margin", "sd", "polls", "model", "date"};

std::vector<std::string> namesIn(const json& latent, const char* list) {
  std::vector<std::string> names;
  for (const json& entry : latent.value(list, json::array())) names.push_back(entry.at("name"));
  return names;
}

// The name as it is already listed, or as it now is.
std::string enlist(std::vector<std::string>& names, const std::string& name, std::size_t limit) {
  const auto found = std::ranges::find(names, labelKey(name), labelKey);
  if (found != names.end()) return *found;
  if (names.size() >= limit) {
    refuseFile(fmt::format("{} is past the limit of {} scenarios or {} factors", inQuotes(name),
                           kScenariosMax, kFactorsMax));
  }
  return names.emplace_back(name);
}

std::vector<std::string> levelsIn(const Cell& cell) {
  std::vector<std::string> levels;
  std::istringstream names(cell.text());
  for (std::string name; std::getline(names, name, '|');) levels.push_back(oneLine(name));
  if (levels.size() < 3 || levels.size() > kBinsMax) {
    cell.refuse(fmt::format("must name 3 to {} levels, like low|middle|high", kBinsMax));
  }
  return levels;
}

// A year of two digits is taken to be 2000 to 2068, and only where the question's range, if that
// is known, lies nearer to it than to the same day of another century.
std::int64_t readDate(const Cell& cell, const json& answers, DatePrecision precision) {
  constexpr std::int64_t kYear2000Ms = 946'684'800'000;
  constexpr double kHalfCenturyMs = 50 * 365.25 * 86'400'000;
  const std::int64_t date = cell.date(precision);
  const auto isFar = [&, at = static_cast<double>(date)](const char* end) {
    return std::abs(answers.value(end, at) - at) >= kHalfCenturyMs;
  };
  if (lacksCentury(cell.raw) && (date < kYear2000Ms || isFar("min") || isFar("max"))) {
    cell.refuse("could be in either of two centuries; write the year with four digits");
  }
  return date;
}

// The API takes 0 for no close time, and refuses any other time that has passed.
std::int64_t readCloseTime(const Cell& cell) {
  const std::int64_t time = readDate(cell, json::object(), DatePrecision::day);
  if (time <= 0) cell.refuse("has passed");
  return time;
}

double readForecastValue(const Cell& cell, const json& answers) {
  const double value = readValue(cell, answers, DatePrecision::period);
  if (answers.value("scale", "") == "log" && value <= 0)
    cell.refuse("must be above 0 on a log axis");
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

double readValue(const Cell& cell, const json& answers, DatePrecision precision) {
  if (answers.at("kind") == "date") return static_cast<double>(readDate(cell, answers, precision));
  if (answers.at("kind") == "numeric") {
    // On an axis in percent, 3% is 3.
    const bool inPercent = answers.value("unit", "") == "%" && cell.raw.ends_with('%');
    Cell bare = cell;
    if (inPercent) bare.raw = cell.raw.substr(0, cell.raw.find_last_not_of(" %") + 1);
    return bare.number();
  }
  const std::vector<std::string> levels = answers.at("levels");
  const auto level = std::ranges::find(levels, labelKey(cell.raw), labelKey);
  if (level == levels.end()) cell.refuse("is not one of the question's levels");
  return static_cast<double>(level - levels.begin());
}

json readRange(const Cell& median, const Cell& low, const Cell& high, const json& answers) {
  const double middle = readForecastValue(median, answers);
  double from = readForecastValue(low, answers);
  double to = readForecastValue(high, answers);
  // A level spans half a step on each side, so an end may lie in the median's own level.
  if (answers.at("kind") == "ordered" && from == middle) from -= 0.5;
  if (answers.at("kind") == "ordered" && to == middle) to += 0.5;
  if (from >= middle) low.refuse("must be below the median");
  if (to <= middle) high.refuse("must be above the median");
  return {{"median", middle}, {"low", from}, {"high", to}};
}

class IndicatorRows::Row {
 public:
  Row(const IndicatorRows& file, std::size_t row) : file_(file), row_(row) {}

  json read() {
    if (const Cell source = cell("manifold"); source.empty()) {
      readQuestion();
      readEstimates();
    } else {
      indicator_["manifold"]["market"] = source.text();
      if (!cell("answer").empty()) indicator_["manifold"]["answer"] = cell("answer").text();
    }
    if (file_.scenarios_.empty()) readLoadings();
    if (const Cell weight = cell("weight"); !weight.empty()) {
      indicator_["weight"] = weight.integer();
    }
    return indicator_;
  }

 private:
  void readEstimates() {
    const bool yesNo = answers_.at("kind") == "yesNo";
    if (!yesNo && !indicator_.contains("questionId")) indicator_["answers"] = answers_;
    if (file_.scenarios_.empty()) indicator_[yesNo ? "probability" : "range"] = estimate("");
    for (const std::string& scenario : file_.scenarios_) {
      indicator_[yesNo ? "probabilities" : "ranges"].push_back(estimate(" if " + scenario));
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
      indicator_["questionId"] = id.text();
    } else {
      if (title.empty() || nameKey(title.raw) == "total") title.refuse("is not a question");
      indicator_["title"] = title.text();
      if (const Cell text = cell("criteria"); !text.empty()) indicator_["criteria"] = text.prose();
      if (const Cell time = cell("closesAt"); !time.empty())
        indicator_["closesAt"] = readCloseTime(time);
    }
    answers_["kind"] = kind();
    if (answers_["kind"] == "ordered") answers_["levels"] = levelsIn(cell("levels"));
    if (answers_["kind"] == "numeric" || answers_["kind"] == "date") readAxis();
  }

  std::string kind() const {
    const Cell given = cell("kind");
    std::string key = nameKey(given.raw);
    if (key == "yesno" || key == "binary") return "yesNo";
    if (key == "numeric" || key == "number") return "numeric";
    if (key == "date" || key == "ordered") return key;
    if (!given.empty()) given.refuse("is not yes/no, numeric, date or ordered");

    if (!cell("levels").empty()) return "ordered";
    const std::string median =
        file_.scenarios_.empty() ? "median" : "median if " + file_.scenarios_[0];
    const Cell sample = cell("min").empty() ? cell(median) : cell("min");
    if (sample.empty()) return "yesNo";
    const auto date = parseDate(sample.raw, *sample.spelling, DatePrecision::period);
    return !sample.tryNumber() && (date.value || date.ambiguous) ? "date" : "numeric";
  }

  void readAxis() {
    if (const Cell unit = cell("unit"); !unit.empty()) answers_["unit"] = unit.text();
    if (indicator_.contains("questionId")) return;
    if (const Cell bins = cell("bins"); !bins.empty()) answers_["bins"] = bins.integer();
    if (const Cell scale = cell("scale"); !scale.empty()) {
      const std::string key = nameKey(scale.raw);
      if (key != "linear" && key != "log" && key != "logarithmic")
        scale.refuse("is not linear or log");
      answers_["scale"] = key == "linear" ? "linear" : "log";
    }
    for (const char* end : {"min", "max"}) answers_[end] = readForecastValue(cell(end), answers_);
  }

  json estimate(const std::string& suffix) const {
    if (answers_.at("kind") == "yesNo") {
      const std::string field = "probability" + suffix;
      const Cell given = cell(field);
      const double probability = given.probability();
      if (probability < kProbabilityMin || probability > kProbabilityMax) {
        given.refuse("must be from 0.000001 to 0.999999");
      }
      return probability;
    }
    const std::string unused = "probability" + suffix;
    if (!cell(unused).empty()) cell(unused).refuse("does not go with a number, date or level");
    const std::array fields{"median" + suffix, "low" + suffix, "high" + suffix};
    return readRange(cell(fields[0]), cell(fields[1]), cell(fields[2]), answers_);
  }

  static double loadingIn(const Cell& given) {
    const double loading = given.number();
    if (std::abs(loading) > kLoadingMax) given.refuse("must be from -0.99 to 0.99");
    return loading;
  }

  void readLoadings() {
    if (const Cell given = cell("loading"); !given.empty())
      indicator_["loading"] = loadingIn(given);
    for (const std::string& factor : file_.factors_) {
      const std::string field = "loading on " + factor;
      indicator_["loadings"].push_back(cell(field).empty() ? 0 : loadingIn(cell(field)));
    }
  }

  const IndicatorRows& file_;
  std::size_t row_;
  json indicator_;
  json answers_;
};

IndicatorRows::IndicatorRows(const Table& table, const json& latent)
    : table_(table), scenarios_(namesIn(latent, "classes")), factors_(namesIn(latent, "factors")) {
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
      field += enlist(factors_, rest, kFactorsMax);
    } else if (!rest.empty() && (field == "probability if " || field == "median if " ||
                                 field == "low if " || field == "high if ")) {
      field += enlist(scenarios_, rest, kScenariosMax);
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
  if (scenarios_.empty() && !columns_.contains("probability") && !columns_.contains("median")) {
    table.column("probability");
  }
}

json IndicatorRows::read(std::size_t row) const { return Row(*this, row).read(); }

}  // namespace lavex::files
