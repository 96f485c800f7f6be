#pragma once

#include <functional>
#include <optional>
#include <span>

#include "api/json/writer.h"
#include "engine/model/state.h"

// The JSON of what people see of a state. Each function writes fields into an open object.
namespace lavex::api {

void writeEstimate(json::Writer& out, const Estimate& estimate);
void writeLoadings(json::Writer& out, std::span<const double> loadings);
void writeByScenario(json::Writer& out, std::span<const Estimate> estimates);
// As a value, not a field.
void writeSettlementPrice(json::Writer& out, const SettlementPrice& price);

// `describe(i)` may write more fields for each latent.
void writeLatentView(
    json::Writer& out, const View& view, Detail detail,
    const std::function<void(std::size_t)>& describe = [](std::size_t) {});
void writeIndicatorView(json::Writer& out, const View& view, const Roster& roster,
                        std::size_t indicator);
// `latent` and `indicators`. With no detail, each indicator has its estimate alone.
void writeState(json::Writer& out, const State& state, std::optional<Detail> detail);

}  // namespace lavex::api
