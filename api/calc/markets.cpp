#include "api/calc/markets.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/calc/tokens.h"
#include "api/wire/names.h"
#include "api/wire/terms.h"
#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/families/families.h"
#include "engine/model/limits.h"
#include "engine/position/deposit.h"

namespace lavex::api {
namespace {

using json::Value;

// Adding a question integrates the whole market again.
constexpr std::size_t kAdditionsMax = 50;

IndicatorTerms readOwnIndicator(const Value& value, Family family, bool alone) {
  // A title is accepted and ignored, so that a list of questions for the exchange works here too.
  value.optional("title", &Value::text);
  QuestionTerms question;
  readAnswers(value, question);
  IndicatorTerms terms{question.answers, readForecast(value)};
  defaultLoading(terms.forecast, family, alone);
  return terms;
}

// Either every indicator has an id of the client's, or none has.
void addOwnId(const Value& indicator, std::size_t index, std::vector<std::string>& ids) {
  const auto id = indicator.find("questionId");
  if (index > 0 && id.has_value() == ids.empty()) {
    indicator.refuse("questionId", "must be given for every indicator or for none");
  }
  if (!id) return;
  if (id->text().size() > kExternalIdLengthMax) {
    id->refuse(fmt::format("must have at most {} characters", kExternalIdLengthMax));
  }
  if (std::ranges::find(ids, id->text()) != ids.end()) id->refuse("is given twice");
  ids.push_back(id->text());
}

void changeStatus(const Value& change, Subject& subject) {
  const std::size_t index = subject.indicatorIn(change);
  const Indicator& held = subject.state->roster()[index];
  const auto status = change["status"].choice<Status>(kStatuses);
  if (status == Status::open) change.refuse("status", "must be closed, provisional or final");
  if (held.isFinal()) change.refuse("status", "cannot change once it is final");
  const Resolution given =
      status == Status::closed ? Resolution() : readResolution(change["outcome"], held.answers);
  subject.state = given.kind == Resolution::Kind::price
                      ? subject.state->withStatus(index, status, given.price)
                      : subject.state->withStatus(index, status, categoryOf(held.answers, given));
}

void makeFinal(Indicator& held, const Value& outcome) {
  const Resolution given = readResolution(outcome, held.answers);
  const Category value = categoryOf(held.answers, given);
  const bool hasPrice = given.kind == Resolution::Kind::price;
  if (held.isFinal()) {
    if (held.value == value && (!hasPrice || held.price == given.price)) return;
    outcome.refuse("is already final, and otherwise");
  }
  if (value == kLeftOut && !hasPrice) {
    outcome.refuse("is settled at a price, so give that in place of NA, or send the final state");
  }
  held.status = Status::final;
  held.value = value;
  held.price = hasPrice ? std::optional(given.price) : std::nullopt;
}

}  // namespace

Subject readOwnMarket(const Value& body) {
  if (const auto token = body.find("state")) {
    if (body.find("indicators")) token->refuse("cannot be given with indicators");
    return readStateToken(*token);
  }
  ModelTerms terms{readLatentTerms(body)};
  Subject subject;
  if (familyOf(terms.latent) == Family::factors) {
    subject.factorNames = body["latent"].list("factors", [](const Value& factor) {
      return factor.optional("name", &Value::text).value_or("");
    });
  }
  const std::vector<Value> indicators = body["indicators"].elements();
  if (indicators.size() > kIndicatorsMax) {
    body.refuse("indicators", fmt::format("must number at most {}", kIndicatorsMax));
  }
  terms.indicators.reserve(indicators.size());
  for (const Value& indicator : indicators) {
    addOwnId(indicator, terms.indicators.size(), subject.ids);
    terms.indicators.push_back(
        readOwnIndicator(indicator, familyOf(terms.latent), indicators.size() == 1));
  }
  subject.state = openState(terms);
  subject.origin = originOf(subject);
  subject.version = 1;
  subject.backing = Money();
  return subject;
}

double readLiquidity(const Value& body, const Subject& subject) {
  const std::optional<double> asked = body.optional("liquidity", &Value::number);
  if (!asked) return subject.liquidity;
  requireBetween("liquidity", *asked, kLiquidityMin, kLiquidityMax);
  if (*asked < subject.liquidity) {
    refuseField("liquidity",
                fmt::format("cannot go down, and the state's is {}", subject.liquidity));
  }
  return *asked;
}

double readTradingLiquidity(const Value& body, Subject& subject) {
  const double liquidity = readLiquidity(body, subject);
  if (liquidity == 0) refuseField("liquidity", "is required");
  if (!body.find("state")) {
    subject.liquidity = liquidity;
    subject.backing = backingOf(*subject.state, liquidity);
  }
  return liquidity;
}

std::optional<Money> fund(Subject& subject, double liquidity) {
  if (liquidity == subject.liquidity && (subject.backing || liquidity == 0)) return std::nullopt;
  Money deposit;
  const auto add = [&](const Funding& funding) {
    deposit += funding.deposit;
    subject.backing = subject.backing.value_or(Money()) + funding.backing;
  };
  if (!subject.backing) {
    // A state of release 0.1 does not hold the liquidity that it has been funded for.
    if (subject.liquidity == 0) subject.liquidity = liquidity;
    add(upgradeFunding(*subject.state, subject.liquidity));
  }
  if (liquidity > subject.liquidity) add(fundingOf(*subject.state, liquidity - subject.liquidity));
  subject.liquidity = liquidity;
  return deposit;
}

Money changeOwnMarket(const Value& body, Subject& subject) {
  const std::vector<Value> additions = body.list("add", std::identity());
  if (additions.size() > kAdditionsMax) {
    body.refuse("add", fmt::format("must number at most {}", kAdditionsMax));
  }
  Money deposit;
  for (const Value& addition : additions) {
    addOwnId(addition, subject.state->size(), subject.ids);
    const IndicatorTerms terms = readOwnIndicator(addition, subject.state->family(), false);
    subject.state = addition.blame([&] { return subject.state->withIndicator(terms); });
    if (subject.liquidity == 0) continue;
    const Funding added = indicatorFunding(*subject.state, subject.liquidity);
    deposit += added.deposit;
    subject.backing = subject.backing.value_or(Money()) + added.backing;
  }
  const std::vector<Value> changes = body.list("changes", std::identity());
  if (changes.size() > subject.state->size())
    body.refuse("changes", "must not outnumber the indicators");
  for (const Value& change : changes) changeStatus(change, subject);
  return deposit;
}

Roster readFinalRoster(const Value& outcomes, const Subject& subject) {
  const State& state = *subject.state;
  std::vector<Value> given;
  if (outcomes.isArray()) {
    given = outcomes.elements();
  } else {
    while (given.size() < state.size()) given.push_back(outcomes[subject.questionId(given.size())]);
    outcomes.allowOtherFields();
  }
  if (given.size() < state.size()) {
    outcomes.refuse(fmt::format("must have one entry for each of the {} indicators, not {}",
                                state.size(), given.size()));
  }
  Roster roster = state.roster();
  for (std::size_t i = 0; i < roster.size(); ++i) makeFinal(roster[i], given[i]);
  return roster;
}

}  // namespace lavex::api
