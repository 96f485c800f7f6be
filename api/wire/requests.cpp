#include "api/wire/requests.h"

#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/shares.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"

namespace lavex::api {
namespace {

void writeOpeningScale(json::Writer& out, double mean, double sd) {
  if (mean != 0) out.field("mean", mean);
  if (sd != 1) out.field("sd", sd);
}

void writeOpeningLatent(json::Writer& out, const LatentTerms& latent,
                        std::span<const LatentLabels> labels) {
  if (familyOf(latent) != Family::continuous)
    out.field("kind", nameOf(kFamilies, familyOf(latent)));
  if (const auto* terms = std::get_if<FactorTerms>(&latent)) {
    out.key("factors").objects(json::indices(terms->factors.size()), [&](std::size_t d) {
      if (d < labels.size()) writeLabels(out, labels[d]);
      writeOpeningScale(out, terms->factors[d].mean, terms->factors[d].sd);
    });
    if (!terms->correlations.empty()) out.key("correlations").array(terms->correlations);
    return;
  }
  if (!labels.empty()) writeLabels(out, labels.front());
  if (const auto* terms = std::get_if<ScenarioTerms>(&latent)) {
    return out.key("classes").objects(json::indices(terms->names.size()), [&](std::size_t k) {
      out.field("name", terms->names[k]);
      out.field("weight", terms->weights[k]);
    });
  }
  const auto& terms = std::get<ContinuousTerms>(latent);
  writeOpeningScale(out, terms.mean, terms.sd);
  if (terms.link != Link::probit) out.field("link", nameOf(kLinks, terms.link));
}

// The fields of each kind of move, other than `kind`.
struct MoveWriter {
  json::Writer& out;
  std::span<const Question> questions;

  void question(std::size_t indicator) const {
    out.field("questionId", idText(questions[indicator].id));
  }
  void revisions(const std::vector<Revision>& all) const {
    out.key("indicators").objects(all, [&](const Revision& revision) {
      question(revision.indicator);
      writeForecast(out, revision.forecast);
    });
  }

  void operator()(const LatentMove& move) const {
    out.field("mean", move.mean);
    out.field("sd", move.sd);
    if (move.factor != 0) out.field("factor", move.factor);
    if (move.holdOthers) out.field("holdOthers", true);
  }
  void operator()(const NewsMove& move) const {
    question(move.indicator);
    writeEstimate(out, move.estimate);
  }
  void operator()(const PriceMove& move) const { (*this)(NewsMove{move.indicator, move.estimate}); }
  void operator()(const CurveMove& move) const {
    question(move.indicator);
    out.field("low", move.low);
    out.field("high", move.high);
  }
  void operator()(const StateMove& move) const {
    revisions(move.indicators);
    if (!move.weights.empty()) out.key("weights").array(move.weights);
  }
  void operator()(const WeightsMove& move) const { out.key("weights").array(move.weights); }
  void operator()(const ProposalMove& move) const {
    out.field("name", move.name);
    out.field("parent", move.parent);
    out.field("weight", move.weight);
    revisions(move.indicators);
  }
  void operator()(const BuyMove& move) const {
    question(move.indicator);
    if (move.against) {
      out.key("answer").object([&] { out.field("not", move.first); });
    } else {
      writeAnswer(out, AnswerSpan{move.first, move.last}, questions[move.indicator].terms.answers);
    }
    out.field("amount", move.amount);
  }
  void operator()(const auto& /*move*/) const { ensure(false, "no client makes this move"); }
};

}  // namespace

void writeNewMarket(json::Writer& out, const CreateMarket& market) {
  const MarketText& text = market.text;
  out.fieldIfAny("title", text.title);
  out.fieldIfAny("description", text.description);
  if (!text.topics.empty()) out.key("topics").array(text.topics);
  if (!text.ranges.empty()) writeRegions(out, text.ranges);
  writeTotal(out, text);
  out.key("latent").object([&] { writeOpeningLatent(out, market.latent, text.latents); });
  out.key("indicators").objects(market.indicators, [&](const IndicatorDraft& draft) {
    writeIndicatorDraft(out, draft);
  });
  out.field("liquidity", market.liquidity);
  out.field("subsidy", market.subsidy);
}

void writeMove(json::Writer& out, const Move& move, std::span<const Question> questions) {
  out.field("kind", kMoveKinds.at(move.index()));
  std::visit(MoveWriter{out, questions}, move);
}

}  // namespace lavex::api
