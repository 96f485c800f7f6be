#include <fmt/core.h>

#include <set>

#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/terms.h"
#include "engine/model/limits.h"

// A market on how the latents of existing markets are related.
namespace lavex::api {
namespace {

// What the linked market takes from its parts, each of which becomes one factor.
struct Linking {
  void add(const Market& market, std::size_t factors) {
    const std::size_t factor = axes.size();
    const MarketText& text = market.listing->text;
    const View view = market.state->view(Detail::prices);
    LatentLabels labels = text.latents.empty() ? LatentLabels() : text.latents.front();
    if (labels.name.empty()) labels.name = fmt::format("Market {}", market.id);
    axes.emplace_back(std::move(labels), view.latents.front());
    for (NamedRange region : text.ranges) {
      region.factor = factor;
      regions.push_back(std::move(region));
    }
    for (std::size_t i = 0; i < view.indicators.size(); ++i) {
      const Id question = market.listing->indicators[i].question;
      if (!market.state->roster()[i].isOpen() || !questions.insert(question).second) continue;
      Forecast forecast{view.indicators[i].estimate, std::vector<double>(factors)};
      forecast.loadings[factor] = view.indicators[i].loadings.front();
      indicators.push_back({.question = question, .forecast = std::move(forecast)});
    }
  }

  std::vector<std::pair<LatentLabels, LatentView>> axes;
  std::vector<NamedRange> regions;
  std::vector<IndicatorDraft> indicators;
  std::set<Id> questions;
};

std::vector<Id> readLinkedIds(const json::Value& body) {
  std::vector<Id> ids = body["marketIds"].list(readId);
  if (ids.size() < 2 || ids.size() > kFactorsMax ||
      std::set(ids.begin(), ids.end()).size() < ids.size()) {
    body.refuse("marketIds", fmt::format("must name 2 to {} different markets", kFactorsMax));
  }
  return ids;
}

Reply linkMarkets(Call& call) {
  const std::vector<Id> ids = co_await call.decode(readLinkedIds);
  co_return co_await answer(call, [&](Queries& queries, json::Writer& out) {
    Linking linking;
    for (const Id id : ids) {
      const MarketPtr market = queries.market(id);
      if (market->state->family() != Family::continuous ||
          !market->state->view(Detail::latent).draggable) {
        refuseField(fmt::format("marketIds[{}]", linking.axes.size()),
                    "must have one latent that can still be dragged");
      }
      linking.add(*market, ids.size());
    }
    out.key("latent").object([&] {
      out.field("kind", "factors");
      out.key("factors").objects(linking.axes, [&](const auto& axis) {
        writeLabels(out, axis.first);
        out.field("mean", axis.second.mean);
        out.field("sd", axis.second.sd);
      });
    });
    writeRegions(out, linking.regions);
    out.key("indicators").objects(linking.indicators, [&](const IndicatorDraft& draft) {
      writeIndicatorDraft(out, draft);
    });
  });
}

}  // namespace

Routes linkRoutes() { return {{"POST", "/v1/market-links", Access::anyone, linkMarkets}}; }

}  // namespace lavex::api
