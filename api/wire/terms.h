#pragma once

#include <optional>

#include "api/json/reader.h"
#include "api/json/writer.h"
#include "engine/exchange/commands.h"

// The JSON of what a creator gives: questions, forecasts and whole markets.
namespace lavex::api {

using LatentTerms = decltype(ModelTerms::latent);

// From the field `probability`, `range` or `distribution`.
std::optional<Estimate> readEstimate(const json::Value& holder);
// The same from a view, in which a `distribution` beside a `range` is only more detail.
std::optional<Estimate> readShownEstimate(const json::Value& holder);
std::vector<double> readLoadings(const json::Value& holder);
Forecast readForecast(const json::Value& holder);
void writeForecast(json::Writer& out, const Forecast& forecast);
// Gives a new indicator the default loading if it needs one and has none.
void defaultLoading(Forecast& forecast, Family family, bool alone = false);
void defaultLoadings(CreateMarket& opening);

// Whether to refuse a date that looks like a year or seconds. A stored question may have one.
enum class DateCheck : std::uint8_t { made, skipped };

// The field `answers`, into the answers, unit and levels of `terms`.
void readAnswers(const json::Value& holder, QuestionTerms& terms,
                 DateCheck check = DateCheck::made);
void writeAnswers(json::Writer& out, const QuestionTerms& terms);
QuestionTerms readQuestionTerms(const json::Value& holder);
void writeQuestionTerms(json::Writer& out, const QuestionTerms& terms);
IndicatorDraft readIndicatorDraft(const json::Value& holder);
void writeIndicatorDraft(json::Writer& out, const IndicatorDraft& draft);

// A number or date. It refuses a date that looks like a year or seconds.
double readAnswerValue(const json::Value& value, const Answers& answers);
// `levels` lets a level be given by name.
Resolution readResolution(const json::Value& value, const Answers& answers,
                          std::span<const std::string> levels = {});
Category readCategory(const json::Value& value, const Answers& answers);
void writeResolution(json::Writer& out, const Resolution& resolution);
// A number's category is written as a value that falls in it.
void writeCategory(json::Writer& out, Category category, const Answers& answers);

// From the field `latent`.
LatentTerms readLatentTerms(const json::Value& holder);
Family familyOf(const LatentTerms& latent);
// What `holder` leaves out stays as it is in `text`.
void readMarketText(const json::Value& holder, Family family, MarketText& text);
void writeLabels(json::Writer& out, const LatentLabels& labels);
void writeRegions(json::Writer& out, std::span<const NamedRange> regions);
void writeTotal(json::Writer& out, const MarketText& text);
CreateMarket readNewMarket(const json::Value& body);

}  // namespace lavex::api
