#pragma once

#include <cstdint>
#include <vector>

#include "engine/families/continuous/posterior.h"
#include "engine/model/binned.h"

// Between curves in z and what people see and type.
namespace lavex::continuous {

// The probability of each answer.
std::vector<double> pricesUnder(const Posterior& posterior, const TiltedResponse& question);
Estimate estimateOf(const Posterior& posterior, const TiltedResponse& question,
                    const Answers& answers);

// A yes/no indicator's price. Evidence can push it further out than is worth telling apart.
double priceLogOdds(const Posterior& posterior, const Response& response);

// A binned indicator's estimate, in positions.
Location locationUnder(const Posterior& posterior, const Response& response);

// The curve with the slope and the cut points of `response` that shows `estimate`. Refuses one of
// the wrong kind for `answers`.
Curve curveFor(const Posterior& posterior, const Response& response, const Answers& answers,
               const Estimate& estimate);

// `response` under `before`, given this slope under `after`, and the forecast's estimate or else
// the one that it had.
Curve revisedCurve(const Posterior& before, const Response& response, const Posterior& after,
                   double slope, const Answers& answers, const Forecast& forecast);

// Refuses a forecast that is meant for a scenario market.
void requireNoScenarios(const Forecast& forecast);

// The one loading of `forecast`, checked against the limit.
double checkedLoading(const Forecast& forecast);

// The displayed limits speak of the probability and the loading before any evidence. The hard ones
// are far wider, and only keep the grids within bounds.
enum class Limits : std::uint8_t { displayed, hard };

bool isWithinLimits(const Response& response, Limits limits = Limits::displayed);
// Further past the displayed limits than a curve that was stopped at them can be.
bool isWellPastLimits(Response response);
// Stops each of the two at its limit, and keeps the other.
Curve stoppedAtLimits(const Response& response, Limits limits = Limits::displayed);
// Within the hard limits, but for rounding on any CPU.
bool isPlausible(const Response& response);
void requireWithinLimits(const Response& response, std::string_view field,
                         Limits limits = Limits::displayed);

}  // namespace lavex::continuous
