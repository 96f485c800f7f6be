#include "tools/modelling/fit/maximize.h"

#include <lbfgs.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "engine/model/limits.h"

namespace lavex::fit {
namespace {

// A block holds one question's slopes, intercept and sharpness.
constexpr int kBlockMax = kFactorsMax + 2;
using Block = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, kBlockMax, kBlockMax>;
using Segment = Eigen::Map<Eigen::VectorXd>;

class Maximizer {
 public:
  Maximizer(const Objective& objective, std::vector<double>& point)
      : objective_(objective), origin_(point), best_(point), height_(objective(point, true)) {
    for (const Rows& rows : height_.information) {
      const auto size = static_cast<Eigen::Index>(rows.width);
      Block information = Eigen::Map<const Eigen::MatrixXd>(rows.values.data(), size, size);
      information.diagonal().array() += 1e-9 + 1e-6 * information.trace();
      Block root = Block::Identity(size, size);
      information.llt().matrixU().solveInPlace(root);
      roots_.push_back(root);
    }
    transform(height_.gradient.data(), true);
    record();
    // The library's first step has length 1.
    unit_ = std::sqrt(2 * gain_);
  }

  Optimum run(int iterationsMax) {
    if (isLevel() || iterationsMax < 1) return {value_, 0, isLevel()};
    lbfgs_parameter_t settings;
    lbfgs_parameter_init(&settings);
    settings.m = 20;
    settings.epsilon = 0;
    settings.max_iterations = iterationsMax;
    settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
    settings.max_linesearch = 12;
    const int size = static_cast<int>(origin_.size());
    const std::unique_ptr<double, void (*)(double*)> offset(lbfgs_malloc(size), lbfgs_free);
    std::fill_n(offset.get(), size, 0.0);
    // However it ends, the best point seen is kept and judged by its own gradient.
    lbfgs(size, offset.get(), nullptr, evaluate, progress, this, &settings);
    return {value_, std::max(iterations_, 1), isLevel()};
  }

 private:
  // From whitened coordinates to the model's, or a gradient the other way.
  void transform(double* values, bool isGradient) const {
    for (const Block& root : roots_) {
      Segment segment(values, root.rows());
      const Block copy = segment;
      segment =
          isGradient ? Block(root.transpose().lazyProduct(copy)) : Block(root.lazyProduct(copy));
      values += root.rows();
    }
  }

  void record() {
    value_ = height_.value;
    gain_ = Segment(height_.gradient.data(), std::ssize(origin_)).squaredNorm() / 2;
  }

  // What an EM step would gain is near the rounding error of the sum.
  bool isLevel() const { return gain_ < 1e-9 + 1e-11 * std::abs(value_); }

  static double evaluate(void* instance, const double* offset, double* gradient, int size,
                         double /*step*/) {
    auto& self = *static_cast<Maximizer*>(instance);
    if (std::exchange(self.started_, true)) {
      std::vector<double> point(offset, offset + size);
      self.transform(point.data(), false);
      for (int i = 0; i < size; ++i) point[i] = self.origin_[i] + self.unit_ * point[i];
      self.height_ = self.objective_(point, false);
      self.transform(self.height_.gradient.data(), true);
      if (self.height_.value >= self.value_) {
        self.best_ = point;
        self.record();
      }
    }
    for (int i = 0; i < size; ++i) gradient[i] = -self.unit_ * self.height_.gradient[i];
    return std::isfinite(self.height_.value) ? -self.height_.value : HUGE_VAL;
  }

  static int progress(void* instance, const double* /*offset*/, const double* /*gradient*/,
                      double /*value*/, double /*offsetNorm*/, double /*gradientNorm*/,
                      double /*step*/, int /*size*/, int iteration, int /*evaluations*/) {
    auto& self = *static_cast<Maximizer*>(instance);
    self.iterations_ = iteration;
    return self.isLevel() ? 1 : 0;
  }

  const Objective& objective_;
  const std::vector<double> origin_;
  std::vector<double>& best_;
  // The latest, with its gradient whitened.
  Evaluation height_;
  std::vector<Block> roots_;
  double unit_ = 1;
  // At the best point.
  double value_ = 0;
  double gain_ = 0;
  int iterations_ = 0;
  bool started_ = false;
};

}  // namespace

Optimum maximize(const Objective& objective, std::vector<double>& point, int iterationsMax) {
  return Maximizer(objective, point).run(iterationsMax);
}

}  // namespace lavex::fit
