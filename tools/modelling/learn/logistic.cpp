// Logistic regression with a ridge penalty, by Newton's method.
#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "engine/numeric/normal.h"
#include "tools/modelling/learn/fitting.h"

namespace lavex::learn {
namespace {

class LogisticLoss {
 public:
  LogisticLoss(const Sample& sample, const std::vector<Scaling>& scalings, double penalty)
      : sample_(sample),
        design_(Eigen::MatrixXd::Ones(std::ssize(scalings) + 1, std::ssize(sample.outcomes))),
        penalties_(Eigen::VectorXd::Constant(design_.rows(), penalty)) {
    for (Eigen::Index row = 0; row < design_.cols(); ++row) {
      for (std::size_t at = 0; at < scalings.size(); ++at)
        design_(at, row) = scalings[at](sample.inputs[row]);
    }
    // The intercept comes last. Its penalty only keeps it finite where all outcomes are the same.
    penalties_[design_.rows() - 1] = 1e-3;
  }

  double at(const Eigen::VectorXd& point) const {
    double loss = point.dot(penalties_.cwiseProduct(point)) / 2;
    for (Eigen::Index row = 0; row < design_.cols(); ++row)
      loss += sample_.weight(row) * logLossAt(design_.col(row).dot(point), sample_.outcomes[row]);
    return loss;
  }

  Eigen::VectorXd newtonStep(const Eigen::VectorXd& point) const {
    Eigen::VectorXd gradient = penalties_.cwiseProduct(point);
    Eigen::MatrixXd hessian = penalties_.asDiagonal();
    constexpr Eigen::Index kRowsAtOnce = 256;
    Eigen::MatrixXd block;
    for (Eigen::Index first = 0; first < design_.cols(); first += kRowsAtOnce) {
      block = design_.middleCols(first, std::min(kRowsAtOnce, design_.cols() - first));
      for (Eigen::Index at = 0; at < block.cols(); ++at) {
        const double chance = logistic(block.col(at).dot(point));
        const double weight = sample_.weight(first + at);
        gradient += weight * (chance - sample_.outcomes[first + at]) * block.col(at);
        block.col(at) *= std::sqrt(weight * chance * (1 - chance));
      }
      hessian.selfadjointView<Eigen::Lower>().rankUpdate(block);
    }
    return -hessian.ldlt().solve(gradient);
  }

 private:
  const Sample& sample_;
  // A column for each row of the sample.
  Eigen::MatrixXd design_;
  Eigen::VectorXd penalties_;
};

}  // namespace

Fit fitLogistic(const FitRequest& request) {
  constexpr int kStepsMax = 50;
  constexpr int kHalvingsMax = 20;
  // In nats over all rows. Newton's method would gain far less with another step.
  constexpr double kGainLast = 1e-3;

  Network network{scalingsOf(request.training.inputs)};
  const LogisticLoss loss(request.training, network.scalings, request.settings.at("penalty"));
  const Eigen::Index slopes = std::ssize(network.scalings);
  Eigen::VectorXd point = Eigen::VectorXd::Zero(slopes + 1);
  point[slopes] = logOdds(request.training.baseRate());
  double value = loss.at(point);
  for (int steps = 0; steps < kStepsMax; ++steps) {
    Eigen::VectorXd step = loss.newtonStep(point);
    double next = loss.at(point + step);
    for (int halvings = 0; halvings < kHalvingsMax && !(next <= value); ++halvings) {
      step /= 2;
      next = loss.at(point + step);
    }
    if (!(next <= value)) break;
    point += step;
    if (value - next < kGainLast) break;
    value = next;
  }
  network.layers.push_back({{point.data(), point.data() + slopes}, {point[slopes]}});
  return {std::move(network)};
}

}  // namespace lavex::learn
