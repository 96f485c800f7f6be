#include "api/wire/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "api/manifold/names.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/views.h"
#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/model/limits.h"

namespace lavex::api {
namespace {

using json::Value;

constexpr double kLoadingDefault = 0.5;
constexpr int kBinsDefault = 40;

Estimate readRange(const Value& value) {
  return Range{value["median"].number(), value["low"].number(), value["high"].number()};
}

Estimate readProbability(const Value& value) { return value.number(); }

Estimate readDistribution(const Value& value) { return value.list(&Value::number); }

void readText(const Value& holder, std::string_view name, std::string& text) {
  if (const auto field = holder.find(name)) text = field->text();
}

void readLabels(const Value& holder, LatentLabels& labels) {
  readText(holder, "name", labels.name);
  readText(holder, "unit", labels.unit);
  readText(holder, "lowLabel", labels.low);
  readText(holder, "highLabel", labels.high);
}

FactorTerms::Factor readAxis(const Value& holder) {
  return {holder.optional("mean", &Value::number).value_or(0),
          holder.optional("sd", &Value::number).value_or(1)};
}

NamedRange readRegion(const Value& value) {
  const auto factor = value.find("factor");
  return {value["name"].text(), value.optional("from", &Value::number),
          value.optional("to", &Value::number),
          factor ? static_cast<std::uint32_t>(factor->integer(0, kFactorsMax - 1)) : 0};
}

// Epoch seconds, a year or 20310705, read as milliseconds, all fall between 1966 and 1973.
bool isNearEpoch(double date) {
  constexpr double kNearMs = 1e11;
  return std::abs(date) < kNearMs;
}

bool isMidnight(double date) {
  constexpr double kDayMs = 86'400'000;
  return std::fmod(date, kDayMs) == 0;
}

void requireMilliseconds(const Value& date, bool mayBeNearEpoch) {
  constexpr double kYear1000Ms = -30'610'224'000'000;
  const double given = date.number();
  // A browser's date field takes 75 for the year 75.
  if (given < kYear1000Ms) date.refuse("must be a date whose year has four digits");
  if (std::abs(given) <= static_cast<double>(kTimeMax.value()) &&
      (mayBeNearEpoch || !isNearEpoch(given))) {
    return;
  }
  date.refuse(fmt::format(
      "must be a date in epoch milliseconds, such as 1893456000000 for 2030-01-01, but {} looks "
      "like {}",
      given, isNearEpoch(given) ? "seconds or a year" : "a smaller unit"));
}

double readAxisEnd(const Value& end, AnswerKind kind, DateCheck check) {
  if (kind == AnswerKind::date && check == DateCheck::made)
    requireMilliseconds(end, isMidnight(end.number()));
  return end.number();
}

// The value that stands for a whole bin or tail.
double middleOf(Category category, const Answers& answers) {
  const double middle = answers.valueAt(category - 0.5);
  return answers.kind == AnswerKind::numeric ? middle : std::round(middle);
}

SettlementPrice readSettlementPrice(const Value& holder, const Answers& answers) {
  const auto readChance = [](const Value& value) {
    if (value.number() < 0 || value.number() > 1) value.refuse("must be between 0 and 1");
    return value.number();
  };
  if (answers.isYesNo()) {
    const double yes = readChance(holder["probability"]);
    return settlementPriceOf(std::array{1 - yes, yes});
  }
  const Value given = holder["distribution"];
  const std::vector<double> chances = given.list(readChance);
  if (std::ssize(chances) != answers.categories()) {
    given.refuse(fmt::format("must have one entry for each of the {} answers, not {}",
                             answers.categories(), chances.size()));
  }
  constexpr double kRoundingMax = 0.011;
  const double sum = std::reduce(chances.begin(), chances.end());
  if (std::abs(sum - 1) > kRoundingMax) given.refuse(fmt::format("must sum to 1, not {:g}", sum));
  return settlementPriceOf(chances);
}

}  // namespace

std::optional<Estimate> readShownEstimate(const Value& holder) {
  auto probability = holder.optional("probability", readProbability);
  auto range = holder.optional("range", readRange);
  if (probability && range) holder.refuse("range", "cannot be given with probability");
  if (probability || range) return probability ? probability : range;
  return holder.optional("distribution", readDistribution);
}

std::optional<Estimate> readEstimate(const Value& holder) {
  if (holder.find("distribution") && (holder.find("probability") || holder.find("range"))) {
    holder.refuse("distribution", "cannot be given with probability or range");
  }
  return readShownEstimate(holder);
}

std::vector<double> readLoadings(const Value& holder) {
  const auto loading = holder.find("loading");
  return loading ? std::vector{loading->number()} : holder.list("loadings", &Value::number);
}

Forecast readForecast(const Value& holder) {
  Forecast forecast{.overall = readEstimate(holder),
                    .byScenario = holder.list("probabilities", readProbability)};
  if (forecast.byScenario.empty()) forecast.byScenario = holder.list("ranges", readRange);
  if (forecast.byScenario.empty())
    forecast.byScenario = holder.list("distributions", readDistribution);
  forecast.loadings = readLoadings(holder);
  return forecast;
}

void writeForecast(json::Writer& out, const Forecast& forecast) {
  if (forecast.overall) writeEstimate(out, *forecast.overall);
  writeLoadings(out, forecast.loadings);
  writeByScenario(out, forecast.byScenario);
}

void defaultLoading(Forecast& forecast, Family family, bool alone) {
  if (family == Family::continuous && forecast.loadings.empty()) {
    forecast.loadings = {alone ? 0 : kLoadingDefault};
  }
}

void defaultLoadings(CreateMarket& opening) {
  for (IndicatorDraft& draft : opening.indicators) {
    defaultLoading(draft.forecast, familyOf(opening.latent), opening.indicators.size() == 1);
  }
}

void readAnswers(const Value& holder, QuestionTerms& terms, DateCheck check) {
  const auto given = holder.find("answers");
  if (!given) return;
  Answers& answers = terms.answers;
  answers.kind = (*given)["kind"].choice<AnswerKind>(kAnswerKinds);
  if (answers.hasLevels()) {
    terms.levels = (*given)["levels"].list(&Value::text);
    answers.bins = static_cast<int>(terms.levels.size());
  } else if (!answers.isYesNo()) {
    answers.min = readAxisEnd((*given)["min"], answers.kind, check);
    answers.max = readAxisEnd((*given)["max"], answers.kind, check);
    const auto bins = given->find("bins");
    answers.bins = bins ? static_cast<int>(bins->integer(1, kBinsMax)) : kBinsDefault;
    if (const auto scale = given->find("scale")) answers.logarithmic = scale->choice<bool>(kScales);
    answers.closedMin = given->flag("closedMin");
    answers.closedMax = given->flag("closedMax");
    readText(*given, "unit", terms.unit);
  }
  given->blame([&] { answers.validate(); });
}

void writeAnswers(json::Writer& out, const QuestionTerms& terms) {
  const Answers& answers = terms.answers;
  out.key("answers").object([&] {
    out.field("kind", nameOf(kAnswerKinds, answers.kind));
    if (answers.hasLevels()) {
      out.key("levels").array(terms.levels);
    } else if (!answers.isYesNo()) {
      out.field("min", answers.min);
      out.field("max", answers.max);
      out.field("bins", answers.bins);
      out.field("scale", nameOf(kScales, answers.logarithmic));
      if (answers.closedMin) out.field("closedMin", true);
      if (answers.closedMax) out.field("closedMax", true);
      out.fieldIfAny("unit", terms.unit);
    }
  });
}

QuestionTerms readQuestionTerms(const Value& holder) {
  QuestionTerms terms;
  readText(holder, "title", terms.title);
  readText(holder, "criteria", terms.criteria);
  readText(holder, "externalId", terms.externalId);
  if (const auto closesAt = holder.find("closesAt")) terms.closesAt = readTime(*closesAt, 0);
  readAnswers(holder, terms);
  if (const auto source = holder.find("source")) {
    terms.source = (*source)["key"].text();
    terms.sourceUrl = (*source)["url"].text();
    terms.sourceAnswers = source->list("answerIds", &Value::text);
    source->blame([&] { manifold::requireSource(terms.source, terms.sourceUrl); });
  }
  return terms;
}

IndicatorDraft readIndicatorDraft(const Value& holder) {
  IndicatorDraft draft{.question = holder.optional("questionId", readId).value_or(0),
                       .forecast = readForecast(holder)};
  if (draft.question == 0) {
    draft.terms = readQuestionTerms(holder);
  } else if (holder.find("title")) {
    holder.refuse("title", "cannot be given with questionId");
  }
  if (const auto weight = holder.find("weight")) {
    draft.weight = weight->integer(-kWeightMax, kWeightMax);
  }
  return draft;
}

void writeQuestionTerms(json::Writer& out, const QuestionTerms& terms) {
  out.field("title", terms.title);
  out.field("criteria", terms.criteria);
  out.fieldIfAny("externalId", terms.externalId);
  if (terms.closesAt != 0) out.field("closesAt", terms.closesAt);
  writeAnswers(out, terms);
  if (terms.source.empty()) return;
  out.key("source").object([&] {
    out.field("key", terms.source);
    out.field("url", terms.sourceUrl);
    if (!terms.sourceAnswers.empty()) out.key("answerIds").array(terms.sourceAnswers);
  });
}

void writeIndicatorDraft(json::Writer& out, const IndicatorDraft& draft) {
  if (draft.question != 0) {
    out.field("questionId", idText(draft.question));
  } else {
    writeQuestionTerms(out, draft.terms);
  }
  writeForecast(out, draft.forecast);
  out.field("weight", draft.weight);
}

double readAnswerValue(const Value& value, const Answers& answers) {
  const double given = value.number();
  if (std::abs(given) > 1e100) value.refuse("must be between -1e+100 and 1e+100");
  if (answers.kind != AnswerKind::date) return given;
  // A bin's middle is accepted too, since that is how we write a drawn outcome.
  if ((isNearEpoch(answers.min) && isNearEpoch(answers.max) && isNearEpoch(given)) ||
      given == middleOf(answers.categoryOf(given), answers)) {
    return given;
  }
  requireMilliseconds(value, isMidnight(given) && answers.min <= given && given <= answers.max);
  return given;
}

Resolution readResolution(const Value& value, const Answers& answers,
                          std::span<const std::string> levels) {
  using Kind = Resolution::Kind;
  if (value.isText() && value.text() == "NA") return {};
  if (value.isObject()) return {Kind::price, 0, readSettlementPrice(value, answers)};
  if (answers.isYesNo()) {
    if (value.isBoolean()) return {value.boolean() ? Kind::yes : Kind::no};
    if (!value.isText()) value.refuse("must be YES, NO, NA or an object with a probability");
    return {value.choice<Kind>(kOutcomes)};
  }
  if (!value.isText()) return {Kind::value, readAnswerValue(value, answers)};
  const auto level = std::ranges::find(levels, value.text());
  if (level != levels.end()) return {Kind::value, static_cast<double>(level - levels.begin())};
  if (answers.hasLevels()) value.refuse("must be one of the levels, or NA");
  if (value.text() == "BELOW") return {Kind::below};
  if (value.text() == "ABOVE") return {Kind::above};
  value.refuse(
      fmt::format("must be {}, BELOW or ABOVE for beyond the range, or NA",
                  answers.kind == AnswerKind::date ? "a date in epoch milliseconds" : "a number"));
}

Category readCategory(const Value& value, const Answers& answers) {
  return categoryOf(answers, readResolution(value, answers));
}

void writeResolution(json::Writer& out, const Resolution& resolution) {
  if (resolution.kind == Resolution::Kind::value) return out.value(resolution.value);
  if (resolution.kind == Resolution::Kind::below) return out.value("BELOW");
  if (resolution.kind == Resolution::Kind::above) return out.value("ABOVE");
  if (resolution.kind != Resolution::Kind::price) {
    return out.value(nameOf(kOutcomes, resolution.kind));
  }
  const SettlementPrice& price = resolution.price;
  out.object([&] {
    // Every other kind of question has at least three answers.
    if (price.size() == 2) return out.field("probability", price[kYes] / double{kPriceUnits});
    writeSettlementPrice(out.key("distribution"), price);
  });
}

void writeCategory(json::Writer& out, Category category, const Answers& answers) {
  if (category == kLeftOut) return out.value("NA");
  if (answers.isYesNo()) return out.value(category == kYes ? "YES" : "NO");
  out.value(middleOf(category, answers));
}

LatentTerms readLatentTerms(const Value& holder) {
  const auto latent = holder.find("latent");
  if (!latent) return ContinuousTerms{};
  const auto kind = latent->find("kind");
  const Family family = kind ? kind->choice<Family>(kFamilies) : Family::continuous;
  if (family == Family::factors) {
    return FactorTerms{(*latent)["factors"].list(readAxis),
                       latent->list("correlations", &Value::number)};
  }
  if (family == Family::scenarios) {
    ScenarioTerms scenarios;
    for (const Value& scenario : (*latent)["classes"].elements()) {
      scenarios.names.push_back(scenario["name"].text());
      scenarios.weights.push_back(scenario["weight"].number());
    }
    return scenarios;
  }
  const auto link = latent->find("link");
  const auto [mean, sd] = readAxis(*latent);
  return ContinuousTerms{mean, sd, link ? link->choice<Link>(kLinks) : Link::probit};
}

Family familyOf(const LatentTerms& latent) { return static_cast<Family>(latent.index()); }

void readMarketText(const Value& holder, Family family, MarketText& text) {
  readText(holder, "title", text.title);
  readText(holder, "description", text.description);
  if (const auto topics = holder.find("topics")) text.topics = topics->list(&Value::text);
  if (const auto regions = holder.find("regions")) text.ranges = regions->list(readRegion);
  if (const auto total = holder.find("total")) {
    readText(*total, "name", text.totalName);
    if (const auto threshold = total->find("threshold")) text.totalTarget = threshold->integer();
    if (total->hasNull("threshold")) text.totalTarget.reset();
  }
  const auto latent = holder.find("latent");
  if (!latent) return;
  const auto described =
      family == Family::factors ? latent->list("factors", std::identity()) : std::vector{*latent};
  text.latents.resize(std::max(text.latents.size(), described.size()));
  for (std::size_t i = 0; i < described.size(); ++i) readLabels(described[i], text.latents[i]);
}

void writeLabels(json::Writer& out, const LatentLabels& labels) {
  out.fieldIfAny("name", labels.name);
  out.fieldIfAny("unit", labels.unit);
  out.fieldIfAny("lowLabel", labels.low);
  out.fieldIfAny("highLabel", labels.high);
}

void writeRegions(json::Writer& out, std::span<const NamedRange> regions) {
  out.key("regions").objects(regions, [&](const NamedRange& region) {
    out.field("name", region.name);
    out.field("from", region.from);
    out.field("to", region.to);
    if (region.factor != 0) out.field("factor", region.factor);
  });
}

void writeTotal(json::Writer& out, const MarketText& text) {
  if (text.totalName.empty() && !text.totalTarget) return;
  out.key("total").object([&] {
    out.field("name", text.totalName);
    out.field("threshold", text.totalTarget);
  });
}

CreateMarket readNewMarket(const Value& body) {
  CreateMarket opening{.currency = body.optional("tournamentId", readId).value_or(kCredits),
                       .latent = readLatentTerms(body),
                       .indicators = body["indicators"].list(readIndicatorDraft),
                       .liquidity = body.optional("liquidity", &Value::number),
                       .subsidy = body.optional("subsidy", &Value::credits)};
  readMarketText(body, familyOf(opening.latent), opening.text);
  readText(body, "externalId", opening.externalId);
  defaultLoadings(opening);
  return opening;
}

}  // namespace lavex::api
