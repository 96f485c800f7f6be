#pragma once

#include <vector>

#include "engine/families/continuous/integrand.h"

namespace lavex::continuous {

// Nodes this far below the peak, in logs, are left out. That leaves a price of one in a million
// accurate to 4e-12 of itself.
inline constexpr double kRuleDrop = 40;

// A distribution of z, such as the one given the evidence.
class Posterior {
 public:
  // A quadrature rule whose weights sum to 1.
  struct Rule {
    double step = 0;
    std::vector<double> nodes;
    std::vector<double> weights;
  };

  // `link` is the market's, which sets how steep a curve can be.
  Posterior(Integrand evidence, Link link);
  // The distribution on these nodes, in any order, which must be fine enough for every use.
  explicit Posterior(Rule rule);
  // For an integrand with tilts, whose rule and integral have been found.
  Posterior(Integrand evidence, Rule rule, double logIntegral);
  static const Posterior& prior(Link link);

  // The same, with a rule that is fine enough for a curve of this slope.
  Posterior refinedFor(Link link, double slope) const;
  // This distribution inside `span`, or outside it. Refuses a part too unlikely to integrate.
  Posterior inside(const Span& span) const;
  Posterior outside(const Span& span) const;

  const Integrand& evidence() const { return evidence_; }
  double logIntegral() const { return logEvidence_; }
  double mean() const { return mean_; }
  double sd() const { return sd_; }
  std::vector<double> density(std::span<const double> nodes) const;

  // Nodes at most `step` apart on the part of the support inside `span`, with log weights that
  // sum to its probability.
  Rule logRule(const Span& span, double step) const;
  // The coarsest rule that integrates a curve of this slope.
  const Rule& ruleFor(Link link, double slope) const;

  // E[F(line.at(z))]. Under the prior, a probit one is normalCdf(intercept / sqrt(1 + slope^2)).
  double price(Link link, Line line) const;
  std::vector<double> prices(Link link, std::span<const Line> lines) const;
  double interceptFor(Link link, double slope, double price) const;

 private:
  bool isNormalUnder(Link link) const { return isStandard_ && link == Link::probit; }
  double interceptNear(Link link, Line start, double price) const;
  double stepFor(Link link, double slope) const;
  Posterior restricted(const std::vector<Span>& spans) const;
  void takeMoments();

  Integrand evidence_;
  bool isStandard_;
  Span support_;
  double logEvidence_ = 0;
  // Finest first.
  std::vector<Rule> rules_;
  double mean_ = 0;
  double sd_ = 1;
};

// Gauss-Legendre panels over `span`, as fine as the trapezoid rule with this step.
Posterior::Rule gaussPanels(const Span& span, double step);

}  // namespace lavex::continuous
