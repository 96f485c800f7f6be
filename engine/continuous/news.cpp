#include "engine/continuous/news.h"

#include <algorithm>
#include <cmath>

#include "engine/continuous/changes.h"
#include "engine/continuous/estimates.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"

namespace lavex::continuous {
namespace {

Spread asSpread(const Level& level) {
  const auto [median, spread] = std::get<Location>(level);
  return {median, spread};
}

// Keeps E[y | YES], E[y | NO] and the variance within them.
News priceNews(const Posterior& z, const Curve& curve, Link link, double price) {
  const double now = z.price(link, curve.line());
  const double gap = z.gap(link, curve.line());
  const double extraVariance = gap * gap * (price * (1 - price) - now * (1 - now));
  const double stretch = std::sqrt(1 + extraVariance / (z.sd() * z.sd()));
  const Line line = z.lineFor(link, price, gap / stretch);
  return {dragOf(z, z.mean() + gap * (price - now), stretch), {line.slope, line.intercept}};
}

// Keeps the regression of y on the value, and the variance around it.
News valueNews(const Posterior& z, const Curve& curve, Location location) {
  const Location now = locationUnder(z, curve);
  const double correlation = loadingOf(Link::probit, curve.slope * z.sd());
  const double explained = correlation * location.spread / now.spread;
  const double stretch = std::sqrt(1 - correlation * correlation + explained * explained);
  const double shift = correlation * z.sd() * (location.median - now.median) / now.spread;
  const double steepest = slopeOf(Link::probit, kLoadingMax);
  const double slope = std::clamp(curve.slope * location.spread / now.spread, -steepest, steepest);
  return {dragOf(z, z.mean() + shift, stretch), curveFor(z, slope, location)};
}

}  // namespace

Level levelOf(const Posterior& z, const Response& response) {
  if (response.isBinned()) return locationUnder(z, response.curve);
  return priceLogOdds(z, response);
}

Level levelTowards(const Posterior& z, const Response& response, const Answers& answers,
                   const Estimate& estimate, double reach) {
  if (!response.isBinned()) {
    const double asked = logOdds(probabilityOf(estimate));
    return reach < 1 ? std::lerp(priceLogOdds(z, response), asked, reach) : asked;
  }
  const Location asked = locationOf(answers, estimate);
  if (reach >= 1) return asked;
  const Spread now = asSpread(levelOf(z, response));
  const Spread target = Natural(now).plus(reach, now, asSpread(asked)).value_or(now);
  return Location{target.mean, target.sd};
}

std::optional<Level> levelUndoing(const Level& now, const Level& from, const Level& to,
                                  double share) {
  if (const double* odds = std::get_if<double>(&now)) {
    const double target = *odds - share * (std::get<double>(to) - std::get<double>(from));
    const double limit = std::max(logOdds(kProbabilityMax), std::abs(*odds));
    if (std::abs(target) > limit + 1e-6) return std::nullopt;
    return target;
  }
  const auto target = Natural(asSpread(now)).plus(-share, asSpread(from), asSpread(to));
  if (!target || target->sd < kSpreadMin || target->sd > kSpreadMax) return std::nullopt;
  return Location{target->mean, target->sd};
}

News newsUnder(const Posterior& z, const Response& response, const Level& level) {
  if (response.isBinned()) return valueNews(z, response.curve, std::get<Location>(level));
  return priceNews(z, response.curve, response.link, logistic(std::get<double>(level)));
}

Curve curveAt(const Posterior& z, const Response& response, const Level& level) {
  const double slope = response.curve.slope;
  if (response.isBinned()) return curveFor(z, slope, std::get<Location>(level));
  return {slope, z.interceptFor(response.link, slope, logistic(std::get<double>(level)))};
}

}  // namespace lavex::continuous
