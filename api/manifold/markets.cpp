#include "api/manifold/markets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "api/manifold/buckets.h"
#include "api/manifold/names.h"
#include "engine/core/refusal.h"
#include "engine/core/unicode.h"
#include "engine/exchange/limits.h"

namespace lavex::manifold {
namespace {

using Json = nlohmann::json;

constexpr int kJsonDepthMax = 200;

// Manifold leaves a field out or makes it null, to the same effect.
template <class Value>
Value fieldOr(const Json& object, const char* name, const Value& otherwise) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? otherwise : found->template get<Value>();
}

std::string textOf(const Json& object, const char* name) {
  return fieldOr(object, name, std::string());
}

Time timeIn(const Json& object, const char* name) {
  return Time(static_cast<std::int64_t>(
      std::clamp<double>(fieldOr(object, name, 0.0), 0, kTimeMax.value())));
}

std::string nameIn(const Json& object, const char* field) {
  std::string name = object.at(field);
  if (!isName(name)) refuseMarket(fmt::format("has an odd {}", field));
  return name;
}

std::string proseIn(const Json& object, const char* name) {
  std::string text = textOf(object, name);
  std::erase_if(text, [](unsigned char c) {
    return (c < ' ' || c == 0x7F) && c != '\t' && c != '\r' && c != '\n';
  });
  return text;
}

double probabilityIn(const Json& object, const char* name) {
  return std::clamp(object.at(name).get<double>(), 0.0, 1.0);
}

// Of a market or an answer. `resolutionProbability` is only the last price unless it ended MKT.
double priceIn(const Json& object) {
  const bool isResolved = textOf(object, "resolution") == "MKT";
  return probabilityIn(object, isResolved ? "resolutionProbability" : "probability");
}

Market::Type typeOf(const std::string& name) {
  using enum Market::Type;
  if (name == "BINARY") return binary;
  if (name == "PSEUDO_NUMERIC") return pseudoNumeric;
  if (name == "MULTIPLE_CHOICE") return choice;
  if (name == "NUMBER" || name == "MULTI_NUMERIC") return number;
  if (name == "DATE") return date;
  refuseMarket(fmt::format("is of the type {:.40}, which cannot be an indicator", name));
}

Answer answerOf(const Json& json) {
  const std::string text = oneLine(json.at("text").get<std::string>());
  const double midpoint = fieldOr(json, "midpoint", midpointOf(text));
  return {.id = nameIn(json, "id"),
          .text = text,
          .probability = priceIn(json),
          .midpoint = std::isfinite(midpoint) ? std::optional(midpoint) : std::nullopt,
          .createdAt = timeIn(json, "createdTime"),
          .isOther = fieldOr(json, "isOther", false),
          .resolution = textOf(json, "resolution")};
}

Market marketOf(const Json& json) {
  const std::string typeName = json.at("outcomeType");
  const Market::Type type = typeOf(typeName);
  const std::string user = textOf(json, "creatorUsername");
  Market market{
      .id = nameIn(json, "id"),
      .url = fmt::format("{}{}/{}", kSite, isName(user) ? user : "market", nameIn(json, "slug")),
      .question = oneLine(json.at("question").get<std::string>()),
      .description = proseIn(json, "textDescription"),
      .type = type,
      .closesAt = timeIn(json, "closeTime"),
      .resolution = textOf(json, "resolution")};
  if (type == Market::Type::pseudoNumeric) {
    market.min = json.at("min");
    market.max = json.at("max");
    market.logScale = fieldOr(json, "isLogScale", false);
    if (market.max <= market.min) refuseMarket("has a max that is not above its min");
  }
  if (type == Market::Type::binary || type == Market::Type::pseudoNumeric) {
    market.probability = priceIn(json);
    return market;
  }
  market.sumsToOne = typeName == "NUMBER" || json.at("shouldAnswersSumToOne").get<bool>();
  for (const Json& answer : json.at("answers")) market.answers.push_back(answerOf(answer));
  if (type != Market::Type::choice && haveMidpoints(market.answers)) {
    std::ranges::stable_sort(market.answers, {}, &Answer::midpoint);
  }
  return market;
}

template <class Read>
auto readJson(std::string_view text, const Read& read) {
  try {
    return read(Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kJsonDepthMax) refuseMarket("nests too deep");
      return true;
    }));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    refuseMarket(
        fmt::format("is not one full market's JSON: {}", what.substr(what.find("] ") + 2, 120)));
  }
}

}  // namespace

double Market::valueAt(double price) const {
  const double exact =
      logScale ? std::pow(max - min + 1, price) + min - 1 : min + price * (max - min);
  return std::clamp(exact, min, max);
}

Market readMarket(std::string_view json) { return readJson(json, marketOf); }

void readWeights(Market& market, std::string_view json) {
  auto weights = readJson(json, [](const Json& body) {
    return body.at("answerProbs").get<std::map<std::string, double>>();
  });
  // Manifold lets the percentages miss 100 by a tenth, and scales them.
  double total = 0;
  for (const Answer& answer : market.answers) total += weights[answer.id];
  if (std::abs(total - 1) > 0.01) refuseMarket("has winners whose weights do not sum to one");
  for (Answer& answer : market.answers) answer.probability = weights[answer.id] / total;
  market.hasWeights = true;
}

void refuseMarket(std::string_view problem) {
  throw Refusal(Fault::invalid, "unusableManifoldMarket",
                fmt::format("the Manifold market {}", problem));
}

}  // namespace lavex::manifold
