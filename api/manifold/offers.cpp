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

bool hasBuckets(const Market& market) {
  return market.type != Market::Type::choice && market.sumsToOne && market.answers.size() >= 3 &&
         market.answers.size() <= kBinsMax && haveMidpoints(market.answers);
}

}  // namespace

std::vector<Offer> offersOf(const Market& market) {
  Offer own = yesNoOffer(market);
  if (market.type == Market::Type::binary) return {own};
  if (market.type == Market::Type::pseudoNumeric) {
    own.terms.answers = {AnswerKind::numeric, market.min, market.max, kPseudoNumericBins,
                         market.logScale && market.min > 0};
    own.terms.answers.validate();
    return {own};
  }
  std::vector<Offer> offers;
  if (hasBuckets(market)) {
    setAnswers(own.terms, market);
    offers.push_back(std::move(own));
  }
  for (const Answer& answer : market.answers) offers.push_back(yesNoOffer(market, answer));
  return offers;
}

}  // namespace lavex::manifold
