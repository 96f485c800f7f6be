#include "api/wire/analysis.h"

#include <algorithm>
#include <cmath>

#include "api/wire/moves.h"
#include "api/wire/names.h"
#include "api/wire/price_impact.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"
#include "engine/analysis/conditional.h"
#include "engine/analysis/futures.h"
#include "engine/analysis/signal.h"
#include "engine/analysis/total.h"
#include "engine/analysis/watch.h"
#include "engine/position/expected_cost.h"

namespace lavex::api {
namespace {

using json::Value;
using json::Writer;

void writeSignalToNoise(Writer& out, const State& state) {
  const auto writeRatio = [&](const auto& measure) {
    out.field("signal", measure.signal);
    out.field("noise", measure.noise);
    out.field("ratio", measure.ratio);
  };
  const SignalToNoise measured = state.signalToNoise();
  const auto writeCurve = [&](std::span<const SignalPoint> curve) {
    out.objects(curve, [&](const SignalPoint& point) {
      out.field("y", point.y);
      writeRatio(point);
    });
  };
  out.key("points");
  measured.curves.empty() ? writeCurve({}) : writeCurve(measured.curves.front());
  if (measured.curves.size() > 1) out.key("curves").array(measured.curves, writeCurve);
  out.key("contrasts").objects(measured.contrasts, [&](const ScenarioContrast& contrast) {
    out.field("first", contrast.first);
    out.field("second", contrast.second);
    writeRatio(contrast);
  });
  const SignalAdvice advice = adviseOnSignal(state, measured);
  out.field("ratio", advice.ratio);
  out.field("moreQuestions", advice.moreQuestions);
}

Condition readGiven(const Value& body, const Subject& subject) {
  const auto given = body.find("given");
  return given ? readCondition(*given, subject) : Condition();
}

Report signalReport(const Value&, const Subject& subject) {
  return [&subject](Writer& out) { writeSignalToNoise(out, *subject.state); };
}

Report watchlistReport(const Value&, const Subject& subject) {
  return [&subject](Writer& out) {
    out.key("items").objects(whatToWatch(*subject.state), [&](const Insight& insight) {
      out.field("questionId", subject.questionId(insight.indicator));
      out.field("bits", insight.bits);
      out.field("share", insight.share);
    });
  };
}

Report futuresReport(const Value& body, const Subject& subject) {
  const State& state = *subject.state;
  Condition given;
  if (const auto outlook = body.find("outlook")) {
    if (body.find("given")) outlook->refuse("cannot be given with given");
    given = conditionOf(state, outlook->choice<Outlook>(names("low", "middle", "high")),
                        subject.factorIn(body));
  } else {
    given = readGiven(body, subject);
  }
  const auto asked = body.find("count");
  const std::size_t count = asked ? asked->integer(1, kFuturesMax) : 10;
  const std::size_t seed = body.optional("seed", &Value::index).value_or(0);
  return [&state, given, count, seed](Writer& out) {
    out.key("items").objects(sampleFutures(state, given, count, seed), [&](const Future& future) {
      if (!future.latents.empty()) out.field("y", future.latents.front());
      if (future.latents.size() > 1) out.key("latents").array(future.latents);
      out.field("scenario", future.scenario);
      out.key("outcomes").array(json::indices(state.size()), [&](std::size_t i) {
        writeCategory(out, future.outcome[i], state.roster()[i].answers);
      });
    });
  };
}

Report whatIfReport(const Value& body, const Subject& subject) {
  const Value outcomes = body["outcomes"];
  const std::vector<Supposition> suppositions = outcomes.list([&](const Value& item) {
    const std::size_t i = subject.indicatorIn(item);
    return Supposition{i, readCategory(item["outcome"], subject.state->roster()[i].answers)};
  });
  const StatePtr supposed = outcomes.blame([&] { return supposing(*subject.state, suppositions); });
  return [supposed, detail = readDetail(body).value_or(Detail::prices)](Writer& out) {
    writeState(out, *supposed, detail);
  };
}

Report conditionalReport(const Value& body, const Subject& subject) {
  return [&subject, given = readCondition(body["given"], subject)](Writer& out) {
    const ConditionalView view = viewGiven(*subject.state, given);
    const auto writeOne = [&](const Estimate& estimate) { writeEstimate(out, estimate); };
    out.field("probability", view.probability);
    out.key("latents").objects(view.latents, [&](const auto& latent) {
      out.field("mean", latent.mean);
      out.field("sd", latent.sd);
    });
    out.key("given").objects(view.given, writeOne);
    out.key("otherwise").objects(view.otherwise, writeOne);
  };
}

std::vector<std::int64_t> ownWeights(const Subject& subject) {
  const auto weighted = [](const ListedIndicator& listed) { return listed.weight.has_value(); };
  std::vector<std::int64_t> weights;
  if (subject.listing && std::ranges::any_of(subject.listing->indicators, weighted)) {
    for (const auto& listed : subject.listing->indicators)
      weights.push_back(listed.weight.value_or(0));
  } else {
    for (const auto& held : subject.state->roster())
      weights.push_back(held.answers.isYesNo() ? 1 : 0);
  }
  return weights;
}

std::optional<std::int64_t> ownThreshold(const Subject& subject) {
  if (!subject.listing || !subject.listing->text.totalTarget) return std::nullopt;
  return std::llround(*subject.listing->text.totalTarget);
}

Report totalReport(const Value& body, const Subject& subject) {
  const auto integer = [](const Value& value) { return value.integer(); };
  const auto asked = body.find("weights");
  std::optional<std::int64_t> threshold = body.optional("threshold", integer);
  if (!threshold && !asked) threshold = ownThreshold(subject);
  return [&subject, threshold, weights = asked ? asked->list(integer) : ownWeights(subject),
          given = readGiven(body, subject)](Writer& out) {
    const TotalDistribution total = weightedTotal(*subject.state, weights, given);
    out.field("lowest", total.lowest);
    out.key("probabilities").array(total.probabilities);
    out.field("mean", total.mean());
    out.field("threshold", threshold);
    if (threshold) out.field("atLeast", total.atLeast(*threshold));
  };
}

}  // namespace

const std::array<Analysis, 6> kAnalyses{{
    {"signal-to-noise", false, signalReport},
    {"watchlist", false, watchlistReport},
    {"futures", true, futuresReport},
    {"what-if", true, whatIfReport},
    {"conditional", true, conditionalReport},
    {"total", true, totalReport},
}};

void writeHeadlines(Writer& out, const Subject& subject) {
  const State& state = *subject.state;
  out.key("regions").objects(subject.listing->text.ranges, [&](const NamedRange& range) {
    Condition stretch{.factor = range.factor};
    stretch.from = range.from.value_or(stretch.from);
    stretch.to = range.to.value_or(stretch.to);
    out.field("name", range.name);
    out.field("probability", chanceOf(state, stretch));
  });
  const std::optional<std::int64_t> threshold = ownThreshold(subject);
  if (!threshold) return;
  try {
    out.field("atLeast", weightedTotal(state, ownWeights(subject)).atLeast(*threshold));
  } catch (const Refusal&) {
    // The ranges are still shown if the total cannot be worked out. The route `total` says why not.
    return;
  }
}

void writeOpening(Writer& out, const StatePtr& state, double liquidity, Money deposit) {
  writeState(out, *state, Detail::full);
  out.field("liquidity", liquidity);
  out.field("deposit", deposit);
  out.field("expectedCost", expectedCost(*state, liquidity));
  out.key("priceImpact").object([&] {
    writePriceImpact(out, liquidity);
    writeLiquidityAdvice(out, liquidity, deposit);
  });
  out.key("signalToNoise").object([&] { writeSignalToNoise(out, *state); });
  const Depth depth = depthOf(state, liquidity, Money::fromMicros(100 * Money::kMicrosPerCredit));
  out.key("hundredCredits").object([&] {
    if (!depth.means.empty()) out.field("mean", depth.means.front());
    if (depth.means.size() > 1) out.key("means").array(depth.means);
    if (!depth.weights.empty()) out.key("weights").array(depth.weights);
    if (!depth.price) return;
    out.key("price").object([&] {
      out.field("index", depth.price->indicator);
      out.field("from", depth.price->from);
      out.field("to", depth.price->to);
    });
  });
}

}  // namespace lavex::api
