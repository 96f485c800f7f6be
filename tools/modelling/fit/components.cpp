#include "tools/modelling/fit/components.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "engine/analysis/belief.h"
#include "engine/numeric/vector.h"

namespace lavex::fit {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<Matrix> mapOf(Rows& rows) {
  return {rows.values.data(), static_cast<Eigen::Index>(rows.size()),
          static_cast<Eigen::Index>(rows.width)};
}

// A blank counts as the mean.
void standardize(const Design& design, std::size_t pattern, double* answers) {
  const auto features = design.features[pattern];
  for (const Item& item : design.items) {
    const Question& question = *item.question;
    if (question.isChoice()) {
      *answers++ = dot(features.subspan(item.answer, question.scores.size()), question.scores);
      continue;
    }
    const double answer = features[item.answer];
    *answers++ = question.numeric
                     ? answer
                     : (answer - question.mean * features[item.answered]) / question.sd;
  }
}

// The angle by which two columns are best turned, in closed form.
double varimaxAngle(const Eigen::ArrayXd& x, const Eigen::ArrayXd& y) {
  const Eigen::ArrayXd u = x * x - y * y;
  const Eigen::ArrayXd v = 2 * x * y;
  const double covariance = (u * v).mean() - u.mean() * v.mean();
  const double contrast = (u * u - v * v).mean() - u.mean() * u.mean() + v.mean() * v.mean();
  return std::atan2(2 * covariance, contrast) / 4;
}

}  // namespace

Components principalComponents(const Design& design, std::size_t count) {
  constexpr std::size_t kSampleMax = 2000;
  constexpr int kRounds = 12;
  const std::size_t patterns = design.counts.size();
  const std::size_t stride = (patterns + kSampleMax - 1) / kSampleMax;
  Matrix sample((patterns + stride - 1) / stride, design.items.size());
  for (Eigen::Index row = 0; row < sample.rows(); ++row) {
    standardize(design, row * stride, sample.row(row).data());
    sample.row(row) *= std::sqrt(design.counts[row * stride]);
  }
  sample *= std::sqrt(static_cast<double>(sample.cols()) / sample.squaredNorm());

  Components components{Rows(design.items.size(), count), Rows(patterns, count)};
  auto correlations = mapOf(components.correlations);
  analysis::UniformSampler sampler(1);
  for (Eigen::Index d = 0; d < correlations.cols(); ++d) {
    // Power iteration, and then deflation.
    Eigen::VectorXd direction(sample.cols());
    for (double& part : direction) part = sampler.next();
    for (int round = 0; round < kRounds; ++round) {
      direction = (sample.transpose() * (sample * direction)).normalized();
    }
    const Eigen::VectorXd scores = sample * direction;
    correlations.col(d) = direction * scores.norm();
    sample -= scores * direction.transpose();
  }

  Eigen::VectorXd answers(sample.cols());
  for (Eigen::Index d = 0; d < correlations.cols(); ++d) {
    const Eigen::VectorXd weights = correlations.col(d) / (correlations.col(d).squaredNorm() + 1);
    for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
      standardize(design, pattern, answers.data());
      components.scores[pattern][d] = answers.dot(weights);
    }
  }
  return components;
}

void rotateToSimpleStructure(Rows& loadings) {
  constexpr int kSweeps = 50;
  auto matrix = mapOf(loadings);
  const Eigen::ArrayXd lengths = matrix.rowwise().norm().array() + 1e-12;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Eigen::Index first = 0; first < matrix.cols(); ++first) {
      for (Eigen::Index second = first + 1; second < matrix.cols(); ++second) {
        const Eigen::ArrayXd x = matrix.col(first);
        const Eigen::ArrayXd y = matrix.col(second);
        const double angle = varimaxAngle(x / lengths, y / lengths);
        matrix.col(first) = x * std::cos(angle) + y * std::sin(angle);
        matrix.col(second) = y * std::cos(angle) - x * std::sin(angle);
      }
    }
  }
  for (Eigen::Index d = 0; d < matrix.cols(); ++d) {
    Eigen::Index strongest = 0;
    matrix.rightCols(matrix.cols() - d).colwise().squaredNorm().maxCoeff(&strongest);
    matrix.col(d).swap(matrix.col(d + strongest));
    if (matrix.col(d).sum() < 0) matrix.col(d) *= -1;
  }
}

}  // namespace lavex::fit
