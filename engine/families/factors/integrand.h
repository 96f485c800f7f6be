#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "engine/families/factors/curve.h"
#include "engine/model/tilts.h"

namespace lavex::factors {

// The prior's density times the likelihood of some known answers, and the factors of some tilted
// questions, in the coordinate of `prior`.
class Integrand {
 public:
  explicit Integrand(std::size_t dimensions, const Frame& prior = {});

  void observe(const Response& response, Category category);
  // Does nothing without a tilt, which must outlive this.
  void tiltBy(const Response& response, const Tilt* tilt);

  std::size_t dimensions() const { return dimensions_; }
  bool isPrior() const { return yeses_.empty() && bins_.empty() && !isTilted(); }
  bool isTilted() const { return !tilted_.empty(); }
  // The log density never bends down more sharply than this, which sets the lattice's spacing.
  const Matrix& curvature() const { return curvature_; }

  // Writes the log density at origin + t * axis for each t. `ceiling`, unless it is empty, gets a
  // concave function that is nowhere lower.
  void evaluate(const Vector& origin, const Vector& axis, std::span<const double> offsets,
                std::span<double> logs, std::span<double> ceiling = {}) const;

 private:
  struct Bin {
    Response response;
    Category category;
  };

  std::size_t dimensions_;
  Frame toStandard_;
  double logPeak_;
  Matrix curvature_;
  // Yes/no answers, turned so that each came out YES.
  std::vector<Curve> yeses_;
  std::vector<Bin> bins_;
  std::vector<std::pair<Response, const Tilt*>> tilted_;
  // The most that the bins' log likelihood can be.
  double binsMax_ = 0;
};

}  // namespace lavex::factors
