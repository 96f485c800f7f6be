#pragma once

#include "engine/continuous/posterior.h"
#include "engine/model/binned.h"

// Between curves in z and what people see and type.
namespace lavex::continuous {

Estimate estimateOf(const Posterior& posterior, const Response& response, const Answers& answers);

// A yes/no indicator's price. Evidence can push it further out than is worth telling apart.
double priceLogOdds(const Posterior& posterior, const Response& response);

// A binned indicator's estimate, in positions.
Location locationUnder(const Posterior& posterior, const Curve& curve);

// The curve of this slope that shows `estimate`. Refuses one of the wrong kind for `answers`.
Curve curveFor(const Posterior& posterior, Link link, const Answers& answers, double slope,
               const Estimate& estimate);
Curve curveFor(const Posterior& posterior, double slope, Location location);

// `response` under `before`, given this slope under `after`, and the forecast's estimate or else
// the one that it had.
Curve revisedCurve(const Posterior& before, const Response& response, const Posterior& after,
                   double slope, const Answers& answers, const Forecast& forecast);

// The one loading of `forecast`, checked against the limit.
double checkedLoading(const Forecast& forecast);

// The limits speak of the probability and the loading before any evidence.
bool isWithinLimits(const Response& response);
// Stops each of the two at its limit, and keeps the other.
Curve stoppedAtLimits(const Response& response);
void requireWithinLimits(const Response& response, std::string_view field);

}  // namespace lavex::continuous
