#pragma once

#include <span>
#include <vector>

#include "engine/families/continuous/curve.h"
#include "engine/families/continuous/grid.h"
#include "engine/families/continuous/tilted_response.h"

namespace lavex::continuous {

// The floor keeps a binned log likelihood within this of 0.
double gainOf(const Response& response);

// Outside this, a binned indicator is all but sure to be in a tail, so its rows are flat. A yes/no
// question's are flat nowhere.
Span reachOf(const Response& response, double residuals = kNormalReach);

// The prior's density times the likelihood of some known answers, and the factors of some tilted
// questions, in the coordinate of `prior`.
class Integrand {
 public:
  explicit Integrand(const Frame& prior) : prior_(prior), roughness_(prior) {}

  void observe(const Response& response, Category category);
  // Does nothing if the question has no tilt. Only logDensity() and roughness() allow for these.
  void tiltBy(const TiltedResponse& question);

  const Frame& prior() const { return prior_; }
  bool isPrior() const { return lines_.empty() && bins_.empty(); }
  bool isLogConcave() const { return bins_.empty(); }
  const Roughness& roughness() const { return roughness_; }

  std::vector<double> logDensity(std::span<const double> nodes) const;
  // The trapezoid rule's log weights.
  std::vector<double> logWeights(std::span<const double> nodes, double step) const;
  double logIntegral() const;

  // Where all but a negligible part of the integral lies.
  Span support() const { return locate({}); }
  // The same, whatever the outcome of `unknown` turns out to be.
  Span supportWith(std::span<const Response> unknown) const;

  bool operator==(const Integrand&) const = default;

 private:
  struct Bin {
    Response response;
    Category category;

    bool operator==(const Bin&) const = default;
  };

  // Leaves room for any answers to `binned`.
  Span locate(std::span<const Response> binned) const;
  // The log density down to which the answers to `binned` could make a node matter.
  double lowestPeak(std::span<const Response> binned) const;

  Frame prior_;
  Roughness roughness_;
  Link link_ = Link::probit;
  // Yes/no answers, turned so that each came out YES.
  std::vector<Line> lines_;
  std::vector<Bin> bins_;
  std::vector<TiltedResponse> tilted_;
};

}  // namespace lavex::continuous
