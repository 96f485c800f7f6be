#include "api/wire/views.h"

namespace lavex::api {
namespace {

void writeRange(json::Writer& out, const Estimate& estimate) {
  const auto& range = std::get<Range>(estimate);
  out.field("median", range.median);
  out.field("low", range.low);
  out.field("high", range.high);
}

void writeOneLatent(json::Writer& out, const LatentView& latent, Detail detail) {
  out.field("mean", latent.mean);
  out.field("sd", latent.sd);
  if (detail != Detail::full) return;
  out.key("density").objects(latent.density, [&](const DensityPoint& point) {
    out.field("y", point.y);
    out.field("density", point.density);
  });
}

}  // namespace

void writeEstimate(json::Writer& out, const Estimate& estimate) {
  if (const double* probability = std::get_if<double>(&estimate)) {
    out.field("probability", *probability);
  } else if (const auto* distribution = std::get_if<Distribution>(&estimate)) {
    out.key("distribution").array(*distribution);
  } else {
    out.key("range").object([&] { writeRange(out, estimate); });
  }
}

void writeLoadings(json::Writer& out, std::span<const double> loadings) {
  if (loadings.size() == 1) out.field("loading", loadings.front());
  if (loadings.size() > 1) out.key("loadings").array(loadings);
}

void writeByScenario(json::Writer& out, std::span<const Estimate> estimates) {
  if (estimates.empty()) return;
  if (std::holds_alternative<double>(estimates.front())) {
    out.key("probabilities").array(estimates, [&](const Estimate& estimate) {
      out.value(std::get<double>(estimate));
    });
  } else if (std::holds_alternative<Distribution>(estimates.front())) {
    out.key("distributions").array(estimates, [&](const Estimate& estimate) {
      out.array(std::get<Distribution>(estimate));
    });
  } else {
    out.key("ranges").objects(estimates, [&](const Estimate& range) { writeRange(out, range); });
  }
}

void writeLatentView(json::Writer& out, const View& view, Detail detail,
                     const std::function<void(std::size_t)>& describe) {
  if (detail == Detail::full) out.field("draggable", view.draggable);
  if (view.latents.size() > 1) {
    out.key("factors").objects(json::indices(view.latents.size()), [&](std::size_t i) {
      describe(i);
      writeOneLatent(out, view.latents[i], detail);
    });
    return out.key("correlations").array(view.correlations);
  }
  describe(0);
  if (!view.latents.empty()) return writeOneLatent(out, view.latents.front(), detail);
  out.key("classes").objects(view.scenarios, [&](const ScenarioView& scenario) {
    out.field("name", scenario.name);
    out.field("weight", scenario.weight);
    out.field("foldedInto", scenario.foldedInto);
  });
}

void writeSettlementPrice(json::Writer& out, const SettlementPrice& price) {
  out.array(price, [&](std::int32_t units) { out.value(units / double{kPriceUnits}); });
}

void writeIndicatorView(json::Writer& out, const View& view, const Roster& roster,
                        std::size_t indicator) {
  const IndicatorView& shown = view.indicators[indicator];
  writeEstimate(out, shown.estimate);
  writeLoadings(out, shown.loadings);
  if (const auto& price = roster[indicator].price; price && !price->empty()) {
    writeSettlementPrice(out.key("settlementPrice"), *price);
  }
  if (view.latents.empty()) {
    writeByScenario(out, shown.conditional);
  } else if (shown.conditional.size() == 2) {
    out.key("low").object([&] { writeEstimate(out, shown.conditional[0]); });
    out.key("high").object([&] { writeEstimate(out, shown.conditional[1]); });
  }
  if (shown.categories.empty() || roster[indicator].answers.isChoice()) return;
  out.key("distribution").array(shown.categories);
}

void writeState(json::Writer& out, const State& state, std::optional<Detail> detail) {
  const View view = state.view(detail.value_or(Detail::prices));
  out.key("latent").object([&] { writeLatentView(out, view, detail.value_or(Detail::prices)); });
  out.key("indicators").objects(json::indices(view.indicators.size()), [&](std::size_t i) {
    detail ? writeIndicatorView(out, view, state.roster(), i)
           : writeEstimate(out, view.indicators[i].estimate);
  });
}

}  // namespace lavex::api
