// A feed-forward network with two hidden layers and dropout, trained by AdamW.
#include <Eigen/Core>
#include <array>

#include "engine/numeric/normal.h"
#include "tools/modelling/learn/fitting.h"
#include "tools/modelling/learn/sampling.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kEpochsMax = 100;
constexpr std::size_t kEpochsOfPatience = 5;
constexpr std::size_t kLayers = 3;

// Matrices of values have a column for each row of a batch.
class NetworkTrainer {
 public:
  explicit NetworkTrainer(const FitRequest& request)
      : sample_(request.training),
        scalings_(scalingsOf(sample_.inputs)),
        random_(request.seed),
        rate_(static_cast<float>(request.settings.at("rate"))),
        decay_(static_cast<float>(request.settings.at("decay"))),
        dropout_(static_cast<float>(request.settings.at("dropout"))) {
    const auto units = static_cast<Eigen::Index>(request.settings.at("units"));
    widths_ = {std::ssize(scalings_), units, units, 1};
    scaled_.resize(widths_[0], std::ssize(sample_.outcomes));
    for (Eigen::Index row = 0; row < scaled_.cols(); ++row) {
      for (std::size_t at = 0; at < scalings_.size(); ++at)
        scaled_(at, row) = static_cast<float>(scalings_[at](sample_.inputs[row]));
    }
    for (std::size_t layer = 0; layer < kLayers; ++layer)
      starts_[layer + 1] = starts_[layer] + (widths_[layer] + 1) * widths_[layer + 1];
    parameters_ = gradient_ = momentum_ = power_ = Eigen::VectorXf::Zero(starts_.back());

    // The last layer starts at the base rate, and the others as Glorot and Bengio advise.
    for (std::size_t layer = 0; layer + 1 < kLayers; ++layer) {
      const float reach = std::sqrt(6 / static_cast<float>(widths_[layer] + widths_[layer + 1]));
      std::uniform_real_distribution<float> uniform(-reach, reach);
      std::generate(parameters_.data() + starts_[layer], parameters_.data() + starts_[layer + 1],
                    [&] { return uniform(random_); });
    }
    biases(parameters_, kLayers - 1)[0] = static_cast<float>(logOdds(sample_.baseRate()));
  }

  // Returns the mean of the epoch's networks, which has less of the batches' noise than the last.
  Network runEpoch() {
    const std::vector<std::size_t> order = permutation(sample_.outcomes.size(), random_);
    const std::size_t batchRows = std::clamp<std::size_t>(order.size() / 64, 16, 256);
    Eigen::VectorXf sum = Eigen::VectorXf::Zero(parameters_.size());
    float batches = 0;
    for (std::size_t first = 0; first < order.size(); first += batchRows) {
      const auto batch = std::span(order).subspan(first, std::min(batchRows, order.size() - first));
      forward(batch);
      backward(batch);
      step();
      sum += parameters_;
      ++batches;
    }
    sum /= batches;
    Network network{scalings_};
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      const float* start = sum.data() + starts_[layer];
      const float* middle = biases(sum, layer).data();
      network.layers.push_back({{start, middle}, {middle, middle + widths_[layer + 1]}});
    }
    return network;
  }

 private:
  Eigen::Map<Eigen::MatrixXf> weights(Eigen::VectorXf& all, std::size_t layer) const {
    return {all.data() + starts_[layer], widths_[layer + 1], widths_[layer]};
  }

  Eigen::Map<Eigen::VectorXf> biases(Eigen::VectorXf& all, std::size_t layer) const {
    return {all.data() + starts_[layer + 1] - widths_[layer + 1], widths_[layer + 1]};
  }

  // Turns the units' sums into their values, and drops some. `slopes` gets the derivatives.
  void activate(Eigen::MatrixXf& values, Eigen::MatrixXf& slopes) {
    // Beyond this the gate is 0 or 1 for all purposes, and subnormal numbers would be slow.
    constexpr float kReach = 20;
    const float scale = 1 / (1 - dropout_);
    gates_ = (1 + (-values.array().max(-kReach).min(kReach)).exp()).inverse();
    slopes = (scale * gates_ * (1 + values.array() * (1 - gates_))).matrix();
    values.array() *= scale * gates_;
    std::geometric_distribution<Eigen::Index> unitsKept(dropout_);
    for (Eigen::Index at = unitsKept(random_); at < values.size(); at += 1 + unitsKept(random_))
      values(at) = slopes(at) = 0;
  }

  void forward(std::span<const std::size_t> batch) {
    values_[0].resize(widths_[0], std::ssize(batch));
    for (std::size_t at = 0; at < batch.size(); ++at) values_[0].col(at) = scaled_.col(batch[at]);
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      Eigen::MatrixXf& values = values_[layer + 1];
      values.noalias() = weights(parameters_, layer) * values_[layer];
      values.colwise() += biases(parameters_, layer);
      if (layer + 1 < kLayers) activate(values, slopes_[layer + 1]);
    }
  }

  // Replaces each layer's values by the loss's derivatives in its sums.
  void backward(std::span<const std::size_t> batch) {
    for (std::size_t at = 0; at < batch.size(); ++at) {
      float& value = values_[kLayers](0, at);
      const auto error = static_cast<float>(logistic(value)) - sample_.outcomes[batch[at]];
      value = sample_.weight(batch[at]) * error / static_cast<float>(batch.size());
    }
    for (std::size_t layer = kLayers; layer-- > 0;) {
      const Eigen::MatrixXf& errors = values_[layer + 1];
      weights(gradient_, layer).noalias() = errors * values_[layer].transpose();
      biases(gradient_, layer) = errors.rowwise().sum();
      if (layer == 0) break;
      values_[layer].noalias() = weights(parameters_, layer).transpose() * errors;
      values_[layer].array() *= slopes_[layer].array();
    }
  }

  void step() {
    constexpr float kMomentumKept = 0.9F;
    constexpr float kPowerKept = 0.999F;
    ++steps_;
    momentum_ = kMomentumKept * momentum_ + (1 - kMomentumKept) * gradient_;
    power_ = kPowerKept * power_ + (1 - kPowerKept) * gradient_.cwiseAbs2();
    const float rate =
        rate_ * std::sqrt(1 - std::pow(kPowerKept, steps_)) / (1 - std::pow(kMomentumKept, steps_));
    for (std::size_t layer = 0; layer < kLayers; ++layer)
      weights(parameters_, layer) *= 1 - rate_ * decay_;
    parameters_.array() -= rate * momentum_.array() / (power_.array().sqrt() + 1e-8F);
  }

  const Sample& sample_;
  std::vector<Scaling> scalings_;
  Random random_;
  float rate_;
  float decay_;
  float dropout_;
  float steps_ = 0;
  std::array<Eigen::Index, kLayers + 1> widths_{};
  // Where each layer's weights start among the parameters. Its biases follow them.
  std::array<Eigen::Index, kLayers + 1> starts_{};
  Eigen::MatrixXf scaled_;
  Eigen::VectorXf parameters_, gradient_, momentum_, power_;
  std::array<Eigen::MatrixXf, kLayers + 1> values_, slopes_;
  Eigen::ArrayXXf gates_;
};

}  // namespace

Fit fitNetwork(const FitRequest& request) {
  NetworkTrainer trainer(request);
  Fit best;
  EarlyStopping stopping(kEpochsOfPatience);
  const std::optional<Sample>& validation = request.validation;
  const std::size_t epochs = validation ? kEpochsMax : request.rounds;
  for (std::size_t epoch = 1; epoch <= epochs && !stopping.isOver(); ++epoch) {
    Fit fit{trainer.runEpoch(), epoch};
    if (!validation || stopping.improves(meanLogLoss(logOddsOf(fit.predictor, validation->inputs),
                                                     validation->outcomes)))
      best = std::move(fit);
  }
  return best;
}

}  // namespace lavex::learn
