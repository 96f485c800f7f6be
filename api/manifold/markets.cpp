#include "api/manifold/markets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/manifold/buckets.h"
#include "api/manifold/names.h"
#include "engine/core/refusal.h"
#include "engine/exchange/limits.h"
#include "engine/model/limits.h"

namespace lavex::manifold {
namespace {

using Json = nlohmann::json;
using Kind = Resolution::Kind;

constexpr int kJsonDepthMax = 200;
constexpr int kPseudoNumericBins = 40;

[[noreturn]] void refuseMarket(std::string_view problem) {
  throw Refusal(Fault::invalid, "unusableManifoldMarket",
                fmt::format("the Manifold market {}", problem));
}

// Manifold leaves a field out or makes it null, to the same effect.
template <class Value>
Value fieldOr(const Json& object, const char* name, const Value& otherwise) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? otherwise : found->template get<Value>();
}

std::string textOf(const Json& object, const char* name) {
  return fieldOr(object, name, std::string());
}

std::string nameIn(const Json& object, const char* field) {
  std::string name = object.at(field);
  if (!isName(name)) refuseMarket(fmt::format("has an odd {}", field));
  return name;
}

// At most `size` bytes, cut between characters.
std::string shortened(std::string text, std::size_t size) {
  while (size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  text.resize(std::min(size, text.size()));
  return text;
}

double priceIn(const Json& object) {
  return std::clamp(object.at("probability").get<double>(), kProbabilityMin, kProbabilityMax);
}

std::optional<Resolution> yesNoResolution(const std::string& resolution) {
  if (resolution.empty()) return std::nullopt;
  if (resolution == "YES") return Resolution{Kind::yes};
  return resolution == "NO" ? Resolution{Kind::no} : Resolution{};
}

Offer blankOffer(const Json& market, const std::string& answerId = {},
                 const std::string& answer = {}) {
  const std::string question = market.at("question");
  const std::string user = textOf(market, "creatorUsername");
  Offer offer{.answer = answer};
  const std::string suffix = answer.empty() ? "" : ": " + shortened(answer, kTitleLengthMax / 2);
  offer.terms.title = shortened(question, kTitleLengthMax - suffix.size()) + suffix;
  offer.terms.criteria = shortened(textOf(market, "textDescription"), kProseLengthMax);
  offer.terms.closesAt =
      static_cast<Time>(std::clamp<double>(fieldOr(market, "closeTime", 0.0), 0, kTimeMax));
  offer.terms.source = sourceKey(nameIn(market, "id"), answerId);
  offer.terms.sourceUrl =
      fmt::format("{}{}/{}", kSite, isName(user) ? user : "market", nameIn(market, "slug"));
  return offer;
}

Offer binaryOffer(const Json& market) {
  Offer offer = blankOffer(market);
  offer.estimate = priceIn(market);
  offer.resolution = yesNoResolution(textOf(market, "resolution"));
  return offer;
}

Offer pseudoNumericOffer(const Json& market) {
  Offer offer = blankOffer(market);
  const double min = market.at("min");
  const double max = market.at("max");
  const bool logScale = fieldOr(market, "isLogScale", false);
  const auto valueAt = [&](double q) {
    return std::clamp(logScale ? std::pow(max - min + 1, q) + min - 1 : min + q * (max - min), min,
                      max);
  };
  const Answers& answers = offer.terms.answers = {AnswerKind::numeric, min, max, kPseudoNumericBins,
                                                  logScale && min > 0};
  answers.validate();
  // It trades one number and no spread, so the interval opens at two fifths of the axis.
  const double median = valueAt(priceIn(market));
  const double position = answers.positionOf(median);
  offer.estimate = Range{median, answers.valueAt(position - 0.2 * answers.bins),
                         answers.valueAt(position + 0.2 * answers.bins)};
  const std::string resolution = textOf(market, "resolution");
  if (resolution == "MKT") {
    offer.resolution = {Kind::value, valueAt(market.at("resolutionProbability"))};
  } else if (!resolution.empty()) {
    offer.resolution = Resolution{};
  }
  return offer;
}

// Where the answers sum to one, the market's resolution is the winner's id.
void resolveByWinner(Offer& offer, const Json& market,
                     const std::function<Resolution(const std::string&)>& ifWon) {
  const std::string resolution = textOf(market, "resolution");
  const auto won = [&](const Json& answer) { return answer.at("id") == resolution; };
  if (resolution == "CANCEL" || resolution == "MKT") {
    offer.resolution = Resolution{};
  } else if (std::ranges::any_of(market.at("answers"), won)) {
    offer.resolution = ifWon(resolution);
  } else {
    offer.needsResolver = !resolution.empty();
  }
}

Offer answerOffer(const Json& market, const Json& answer, bool sumsToOne) {
  const std::string id = nameIn(answer, "id");
  Offer offer = blankOffer(market, id, answer.at("text"));
  offer.estimate = priceIn(answer);
  if (sumsToOne) {
    resolveByWinner(offer, market, [&](const std::string& winner) {
      return Resolution{winner == id ? Kind::yes : Kind::no};
    });
  } else {
    offer.resolution = yesNoResolution(textOf(answer, "resolution"));
    if (!offer.resolution && textOf(market, "resolution") == "CANCEL")
      offer.resolution = Resolution{};
  }
  return offer;
}

std::optional<Offer> bucketsOffer(const Json& market, bool isDate) {
  std::vector<Bucket> buckets;
  for (const Json& answer : market.at("answers")) {
    const std::string text = answer.at("text");
    const double midpoint = fieldOr(answer, "midpoint", midpointOf(text));
    if (!std::isfinite(midpoint)) return std::nullopt;
    buckets.push_back(
        {answer.at("id"), shortened(text, kLabelLengthMax), midpoint, priceIn(answer)});
  }
  if (buckets.size() < 3 || buckets.size() > kBinsMax) return std::nullopt;
  std::ranges::sort(buckets, {}, &Bucket::midpoint);
  Offer offer = blankOffer(market);
  setAnswers(offer.terms, buckets, isDate);
  offer.estimate = rangeOf(buckets, offer.terms.answers);
  resolveByWinner(offer, market, [&](const std::string& winner) {
    const auto won = std::ranges::find(buckets, winner, &Bucket::id);
    const bool isLevel = offer.terms.answers.kind == AnswerKind::ordered;
    return Resolution{Kind::value,
                      isLevel ? static_cast<double>(won - buckets.begin()) : won->midpoint};
  });
  return offer;
}

std::vector<Offer> offersOf(const Json& market) {
  const std::string type = market.at("outcomeType");
  if (type == "BINARY") return {binaryOffer(market)};
  if (type == "PSEUDO_NUMERIC") return {pseudoNumericOffer(market)};
  const bool hasBuckets = type == "NUMBER" || type == "MULTI_NUMERIC" || type == "DATE";
  if (!hasBuckets && type != "MULTIPLE_CHOICE") {
    refuseMarket(
        fmt::format("is of the type {}, which cannot be an indicator", shortened(type, 40)));
  }
  const bool sumsToOne = type == "NUMBER" || market.at("shouldAnswersSumToOne").get<bool>();
  std::vector<Offer> offers;
  if (hasBuckets && sumsToOne) {
    if (auto whole = bucketsOffer(market, type == "DATE")) offers.push_back(std::move(*whole));
  }
  for (const Json& answer : market.at("answers"))
    offers.push_back(answerOffer(market, answer, sumsToOne));
  return offers;
}

}  // namespace

std::vector<Offer> offersIn(std::string_view marketJson) {
  try {
    return offersOf(Json::parse(marketJson, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kJsonDepthMax) refuseMarket("nests too deep");
      return true;
    }));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    refuseMarket(
        fmt::format("is not one full market's JSON: {}", what.substr(what.find("] ") + 2, 120)));
  }
}

}  // namespace lavex::manifold
