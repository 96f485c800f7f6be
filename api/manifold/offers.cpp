#include "api/manifold/offers.h"

#include "api/manifold/buckets.h"
#include "api/manifold/names.h"
#include "engine/exchange/limits.h"
#include "engine/model/limits.h"

namespace lavex::manifold {
namespace {

constexpr int kPseudoNumericBins = 40;

Offer yesNoOffer(const Market& market, const Answer& answer = {}) {
  const std::string suffix =
      answer.text.empty() ? "" : ": " + shortened(answer.text, kTitleLengthMax / 2);
  Offer offer{{.title = shortened(market.question, kTitleLengthMax - suffix.size()) + suffix,
               .criteria = shortened(market.description, kProseLengthMax),
               .closesAt = market.closesAt,
               .source = sourceKey(market.id, answer.id),
               .sourceUrl = market.url},
              answer.text};
  if (answer.isOther) {
    for (const Answer& listed : market.answers) offer.terms.sourceAnswers.push_back(listed.id);
  }
  return offer;
}

// Whether its answers can be the categories of one question.
bool isOneQuestion(const Market& market) {
  return market.sumsToOne && market.answers.size() >= 3 && market.answers.size() <= kBinsMax &&
         (market.type == Market::Type::choice || haveMidpoints(market.answers));
}

// Manifold keeps the value from `min` to `max`. A log axis cannot start at 0, so there it starts at
// 1, and its lower tail holds the values from 0 to 1.
Answers pseudoNumericAxis(const Market& market) {
  constexpr double kOneDecade = 10;
  const bool isLogFromZero = market.logScale && market.min == 0 && market.max >= kOneDecade;
  return {.kind = AnswerKind::numeric,
          .min = isLogFromZero ? 1 : market.min,
          .max = market.max,
          .bins = kPseudoNumericBins,
          .logarithmic = isLogFromZero || (market.logScale && market.min > 0),
          .closedMin = !isLogFromZero,
          .closedMax = true};
}

}  // namespace

std::vector<Offer> offersOf(const Market& market) {
  Offer own = yesNoOffer(market);
  if (market.type == Market::Type::binary) return {own};
  if (market.type == Market::Type::pseudoNumeric) {
    own.terms.answers = pseudoNumericAxis(market);
    own.terms.answers.validate();
    return {own};
  }
  std::vector<Offer> offers;
  if (isOneQuestion(market)) {
    setAnswers(own.terms, market);
    offers.push_back(std::move(own));
  }
  for (const Answer& answer : market.answers) offers.push_back(yesNoOffer(market, answer));
  return offers;
}

Forecast openingForecast(const QuestionTerms& terms, const SourceState& state) {
  Forecast forecast{state.prices.empty() ? state.estimate : Estimate(state.prices)};
  // Manifold does not list its choices from a latent's low end to its high end.
  if (terms.answers.isChoice()) forecast.loadings = {0};
  return forecast;
}

}  // namespace lavex::manifold
