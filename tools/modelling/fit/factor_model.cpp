#include "tools/modelling/fit/factor_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "engine/families/continuous/curve.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/vector.h"
#include "tools/modelling/fit/graded_response.h"

namespace lavex::fit {
namespace {

double lengthOf(std::span<const double> vector) { return std::sqrt(dot(vector, vector)); }

// sin(x) / x
double sinc(double x) { return x < 1e-8 ? 1 : std::sin(x) / x; }

// Each node's part in the first derivative in t, and in minus the expected second.
struct NodeTerms {
  std::vector<double> score;
  std::vector<double> information;
};

}  // namespace

// One item at one point.
class FactorModel::Response {
 public:
  Response(const Item& item, Link marketLink, std::size_t factors, std::span<const double> point)
      : item_(item),
        link_(item.question->isYesNo() ? marketLink : Link::probit),
        raw_(point.first(factors)),
        angle_(lengthOf(raw_) / continuous::slopeOf(link_, kLoadingMax)),
        intercept_(point[factors]),
        sharpness_(isNumeric() ? std::exp(point[factors + 1]) : 0) {
    for (const double part : raw_) slopes_.push_back(part * sinc(angle_));
    if (item.question->isChoice())
      graded_.emplace(point.subspan(factors + 1, item.question->choices.size() - 2));
  }

  std::size_t size() const {
    return raw_.size() + item_.question->featureCount() - (graded_ ? 1 : 0);
  }

  // The most that it typically adds to a posterior's precision along one factor.
  double precision(std::size_t factor) const {
    const double information =
        !item_.question->isYesNo() ? 1 : (link_ == Link::logit ? 0.25 : 0.64);
    return information * slopes_[factor] * slopes_[factor];
  }

  void addTo(Rows& table, const Lattice& lattice) const {
    const std::vector<double> t = heights(lattice);
    if (graded_) return graded_->addTo(table, item_.answer, t);
    const auto answered = table[item_.answered];
    const auto answer = table[item_.answer];
    if (!isNumeric()) {
      const auto [yes, no] = logChances(t);
      addScaled(answered, 1, no);
      addScaled(answer, 1, yes);
      addScaled(answer, -1, no);
      return;
    }
    const double constant = std::log(sharpness_) - kLogSqrtTwoPi;
    for (std::size_t k = 0; k < t.size(); ++k) answered[k] += constant - t[k] * t[k] / 2;
    addScaled(answer, sharpness_, t);
    std::ranges::fill(table[item_.answer + 1], -sharpness_ * sharpness_ / 2);
  }

  void differentiate(const Rows& sums, const Lattice& lattice, bool withInformation,
                     Evaluation& evaluation) const {
    const std::vector<double> t = heights(lattice);
    const std::vector<double> ones(t.size(), 1.0);
    GradedResponse::Derivatives graded;
    if (graded_) graded = graded_->differentiate(sums, item_.answer, t);
    const NodeTerms terms = graded_       ? NodeTerms{graded.score, graded.information}
                            : isNumeric() ? numberTerms(sums, t)
                                          : yesNoTerms(sums, t);
    // The derivatives of t in the slopes and the intercept.
    std::vector<std::span<const double>> basis(lattice.axes.begin(), lattice.axes.end());
    basis.emplace_back(ones);

    const std::size_t first = evaluation.gradient.size();
    for (const auto along : basis) evaluation.gradient.push_back(dot(terms.score, along));
    throughSine(std::span(evaluation.gradient).subspan(first, raw_.size()));
    const double count = dot(sums[item_.answered], ones);
    const double squares = isNumeric() ? dot(sums[item_.answer + 1], ones) : 0;
    if (isNumeric()) {
      evaluation.gradient.push_back(
          count + sharpness_ * (dot(sums[item_.answer], t) - sharpness_ * squares));
    }
    evaluation.gradient.insert(evaluation.gradient.end(), graded.gapScore.begin(),
                               graded.gapScore.end());
    if (!withInformation) return;

    Rows& block = evaluation.information.emplace_back(size(), size());
    const std::size_t last = basis.size();
    std::vector<double> weighted(t.size());
    for (std::size_t i = 0; i < last; ++i) {
      std::ranges::transform(terms.information, basis[i], weighted.begin(), std::multiplies());
      for (std::size_t j = 0; j < last; ++j) block[i][j] = dot(weighted, basis[j]);
      if (isNumeric())
        block[i][last] = block[last][i] = -sharpness_ * dot(sums[item_.answer], basis[i]);
    }
    if (isNumeric()) block[last][last] = count + sharpness_ * sharpness_ * squares;
    for (std::size_t gap = 0; gap < graded.gapInformation.size(); ++gap) {
      block[last + gap][last + gap] = graded.gapInformation[gap];
    }
  }

  Forecast forecast() const {
    const double slope = lengthOf(slopes_);
    Forecast forecast;
    for (const double part : slopes_) {
      forecast.loadings.push_back(slope == 0 ? 0
                                             : part / slope * continuous::loadingOf(link_, slope));
    }
    if (isNumeric()) {
      forecast.overall =
          item_.question->rangeOf(intercept_ / sharpness_, std::hypot(1, slope) / sharpness_);
      return forecast;
    }
    if (graded_) {
      forecast.overall = graded_->chances(intercept_, std::hypot(1, slope));
      return forecast;
    }
    Lattice line({0.02}, false, 1000);
    exponentiate(line.logWeights, 0, line.logWeights);
    evaluateCurve(link_, {slope, intercept_}, line.axes[0], line.axes[0]);
    forecast.overall = dot(line.logWeights, line.axes[0]);
    return forecast;
  }

 private:
  bool isNumeric() const { return item_.question->numeric; }

  std::vector<double> heights(const Lattice& lattice) const {
    std::vector<double> t(lattice.size(), intercept_);
    for (std::size_t d = 0; d < slopes_.size(); ++d) addScaled(t, slopes_[d], lattice.axes[d]);
    return t;
  }

  std::array<std::vector<double>, 2> logChances(std::span<const double> t) const {
    std::array logs{std::vector<double>(t.size()), std::vector<double>(t.size())};
    addLogCurves(link_, std::array{Line{1, 0}}, t, logs[0], logs[1]);
    return logs;
  }

  NodeTerms yesNoTerms(const Rows& sums, std::span<const double> t) const {
    // These become F' / F and F' / (1 - F).
    auto [rise, fall] = logChances(t);
    for (std::size_t k = 0; k < t.size(); ++k) {
      const double logDensity =
          link_ == Link::logit ? rise[k] + fall[k] : -t[k] * t[k] / 2 - kLogSqrtTwoPi;
      rise[k] = logDensity - rise[k];
      fall[k] = logDensity - fall[k];
    }
    exponentiate(rise, 0, rise);
    exponentiate(fall, 0, fall);
    NodeTerms terms{std::vector<double>(t.size()), std::vector<double>(t.size())};
    for (std::size_t k = 0; k < t.size(); ++k) {
      const double count = sums[item_.answered][k];
      const double yes = sums[item_.answer][k];
      terms.score[k] = yes * rise[k] - (count - yes) * fall[k];
      terms.information[k] = count * rise[k] * fall[k];
    }
    return terms;
  }

  NodeTerms numberTerms(const Rows& sums, std::span<const double> t) const {
    const auto counts = sums[item_.answered];
    NodeTerms terms{std::vector<double>(t.size()), {counts.begin(), counts.end()}};
    for (std::size_t k = 0; k < t.size(); ++k) {
      terms.score[k] = sharpness_ * sums[item_.answer][k] - t[k] * counts[k];
    }
    return terms;
  }

  // From a gradient in the slopes to one in the point's own coordinates.
  void throughSine(std::span<double> gradient) const {
    const double square = dot(raw_, raw_);
    const double radial = square == 0 ? 0 : dot(gradient, raw_) / square;
    for (double& part : gradient) part *= sinc(angle_);
    addScaled(gradient, (std::cos(angle_) - sinc(angle_)) * radial, raw_);
  }

  const Item& item_;
  Link link_;
  std::span<const double> raw_;
  double angle_;
  double intercept_;
  double sharpness_;
  std::vector<double> slopes_;
  std::optional<GradedResponse> graded_;
};

FactorModel::FactorModel(const Design& design, std::size_t factors, Link link)
    : design_(design), factors_(factors), link_(link) {}

std::vector<FactorModel::Response> FactorModel::responses(std::span<const double> point) const {
  std::vector<Response> all;
  all.reserve(design_.items.size());
  for (const Item& item : design_.items) {
    point = point.subspan(all.emplace_back(item, link_, factors_, point).size());
  }
  return all;
}

std::vector<double> FactorModel::start(const Rows& correlations) const {
  constexpr double kStartLoadingMax = 0.9;
  std::vector<double> point;
  for (std::size_t i = 0; i < design_.items.size(); ++i) {
    const Question& question = *design_.items[i].question;
    const Link link = question.isYesNo() ? link_ : Link::probit;
    const double threshold = question.isYesNo() ? normalQuantile(question.mean) : 0;
    // Cutting a normal value in two weakens its correlations by a known (biserial) factor.
    const double biserial = question.isYesNo() ? question.sd / normalDensity(threshold) : 1;
    const double length = std::max(lengthOf(correlations[i]), 1e-9);
    const double loading = std::min(0.95 * biserial * length, kStartLoadingMax);
    const double slope = continuous::slopeOf(link, loading);
    for (const double correlation : correlations[i]) point.push_back(slope * correlation / length);
    if (question.isChoice()) {
      const std::vector<double> rest = GradedResponse::start(question.frequencies, slope / loading);
      point.insert(point.end(), rest.begin(), rest.end());
      continue;
    }
    point.push_back(threshold * slope / loading);
    if (question.numeric) point.push_back(std::log(slope / loading));
  }
  return point;
}

Lattice FactorModel::latticeFor(std::span<const double> point, double coarseness,
                                bool shifted) const {
  constexpr std::size_t kNodesMax = 150'000;
  constexpr std::size_t kTableMax = 16'000'000;
  // The prior needs a precision of 1. The rest keeps a lattice for few questions fine.
  constexpr double kPrecisionMin = 4;
  std::vector<double> steps(factors_, kPrecisionMin);
  for (const Response& response : responses(point)) {
    for (std::size_t d = 0; d < factors_; ++d) steps[d] += response.precision(d);
  }
  for (double& step : steps) step = coarseness / std::sqrt(step);
  return {steps, shifted, std::min(kNodesMax, kTableMax / design_.features.width)};
}

Rows FactorModel::table(std::span<const double> point, const Lattice& lattice) const {
  Rows table(design_.features.width, lattice.size());
  std::ranges::copy(lattice.logWeights, table[0].begin());
  for (const Response& response : responses(point)) response.addTo(table, lattice);
  return table;
}

Evaluation FactorModel::evaluation(std::span<const double> point, const Lattice& lattice,
                                   const Expectation& expectation, bool withInformation) const {
  Rows sums;
  Evaluation evaluation{expectation.evaluate(table(point, lattice), sums)};
  for (const Response& response : responses(point)) {
    response.differentiate(sums, lattice, withInformation, evaluation);
  }
  return evaluation;
}

std::vector<Forecast> FactorModel::forecasts(std::span<const double> point) const {
  std::vector<Forecast> all;
  for (const Response& response : responses(point)) all.push_back(response.forecast());
  return all;
}

}  // namespace lavex::fit
