#include "api/wire/moves.h"

#include <cmath>

#include "api/wire/names.h"
#include "api/wire/shares.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"
#include "engine/analysis/slip.h"

namespace lavex::api {
namespace {

using json::Value;

static_assert(kMoveKinds.size() == std::variant_size_v<Move>);

Estimate requiredEstimate(const Value& holder) {
  const std::optional<Estimate> estimate = readEstimate(holder);
  if (!estimate)
    holder.refuse("probability",
                  "is required (or range for a number or date, or distribution for a choice)");
  return *estimate;
}

void writeShortfall(json::Writer& out, const Price& price) {
  if (price.shortfall == Shortfall::none) return;
  out.field("shortfall", nameOf(kShortfalls, price.shortfall));
}

void writeSlip(json::Writer& out, const Slip& slip) {
  out.field("expectedLoss", slip.expectedLoss);
  out.field("likelyLoss", slip.likelyLoss);
  out.field("expectedProfit", slip.expectedProfit);
  out.field("lossChance", slip.lossChance);
  if (!slip.profitByScenario.empty()) out.key("profitByScenario").array(slip.profitByScenario);
  if (slip.profitByLatent.empty()) return;
  const auto writeCurve = [&](const std::vector<ProfitPoint>& curve) {
    out.objects(curve, [&](const ProfitPoint& point) {
      out.field("y", point.y);
      out.field("profit", point.profit);
    });
  };
  out.key("profitByLatent");
  writeCurve(slip.profitByLatent.front());
  if (slip.profitByLatent.size() > 1)
    out.key("profitByFactor").array(slip.profitByLatent, writeCurve);
}

}  // namespace

Condition readCondition(const Value& value, const Subject& subject) {
  Condition condition{.factor = subject.factorIn(value)};
  condition.from = value.optional("from", &Value::number).value_or(condition.from);
  condition.to = value.optional("to", &Value::number).value_or(condition.to);
  condition.scenario = value.optional("scenario", &Value::index);
  return condition;
}

Move readMove(const Value& value, const Subject& subject) {
  const auto revision = [&](const Value& item) {
    return Revision{subject.indicatorIn(item), readForecast(item)};
  };
  const std::string_view kind = kMoveKinds.at(value["kind"].choice(kMoveKinds));
  if (kind == "latent") {
    return LatentMove{value["mean"].number(), value["sd"].number(), subject.factorIn(value),
                      value.flag("holdOthers")};
  }
  if (kind == "cloud") {
    return CloudMove{value.list("means", &Value::number), value.list("sds", &Value::number),
                     value.list("correlations", &Value::number)};
  }
  if (kind == "weights") return WeightsMove{value["weights"].list(&Value::number)};
  if (kind == "state") {
    return StateMove{value["indicators"].list(revision), value.list("weights", &Value::number)};
  }
  if (kind == "scenario") {
    return ProposalMove{value["name"].text(), value["parent"].index(), value["weight"].number(),
                        value.list("indicators", revision)};
  }
  const std::size_t indicator = subject.indicatorIn(value);
  if (kind == "buy") {
    const auto [first, last, against] =
        readAnswer(value["answer"], subject.state->roster()[indicator].answers, subject.levels);
    return BuyMove{indicator, first, last, value["amount"].credits(), against};
  }
  if (kind == "news") return NewsMove{indicator, requiredEstimate(value)};
  if (kind == "price") return PriceMove{indicator, requiredEstimate(value)};
  if (kind == "curve") return CurveMove{indicator, value["low"].number(), value["high"].number()};
  return ConditionalMove{indicator, readCondition(value["given"], subject),
                         requiredEstimate(value)};
}

PlaceBet readBet(const Value& body, const Subject& subject) {
  return {0,
          readMove(body["move"], subject),
          body.optional("maxStake", &Value::credits),
          body.optional("budget", &Value::credits),
          std::nullopt,
          body.optional("minShares", &Value::credits)};
}

std::optional<Detail> readDetail(const Value& holder) {
  return holder.optional("detail", [](const Value& name) { return name.choice<Detail>(kDetails); });
}

Showing readShowing(const Value& body) { return {readDetail(body), body.flag("slip")}; }

void writePricedBet(json::Writer& out, const Price& price, const Showing& showing) {
  out.field("stake", price.paid());
  if (price.isForPoints) out.field("worstLoss", price.worstLoss);
  for (const Shares& shares : price.shares) {
    out.field("shares", shares.most());
    writeShareCounts(out.key("sharesByAnswer"), shares);
    writeAnswer(out, spanOf(shares), price.after->roster()[shares.indicator].answers);
  }
  if (price.surcharge > Money()) out.field("surcharge", price.surcharge);
  writeShortfall(out, price);
  out.field("reach", price.reach);
  writeState(out, *price.after, showing.detail);
  if (!showing.slip) return;
  const Slip slip = slipOf({price.before, price.after, price.liquidity});
  out.key("slip").object([&] { writeSlip(out, slip); });
}

void writePricedSale(json::Writer& out, const Price& price, const Subject& subject,
                     std::optional<Detail> detail) {
  out.field("cash", -price.paid());
  out.field("shareCash", price.isForPoints ? Money() : -price.shareCost);
  if (price.isForPoints) out.field("capFreed", -price.cost);
  out.field("sold", price.reach);
  writeShortfall(out, price);
  out.key("left").object([&] {
    out.key("holdings").array(price.holdingsLeft, [&](std::int64_t indicator) {
      out.value(subject.questionId(indicator));
    });
    out.field("moves", price.movesLeft);
  });
  writeState(out, *price.after, detail);
}

Sell readSale(const Value& body, const Subject& subject) {
  Sell sale{.fraction = body.optional("fraction", &Value::number).value_or(1)};
  if (body.find("questionId") || body.find("index")) sale.indicator = subject.indicatorIn(body);
  if (const auto only = body.find("only")) {
    if (sale.indicator) only->refuse("cannot be given with questionId");
    sale.keepsShares = only->choice(names("moves")) == 0;
  }
  if (const auto minCash = body.optional("minCash", &Value::number)) {
    const Money size = Money::fromCredits(std::abs(*minCash), "minCash");
    sale.minCash = *minCash < 0 ? -size : size;
  }
  return sale;
}

}  // namespace lavex::api
