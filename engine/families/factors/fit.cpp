#include "engine/families/factors/fit.h"

#include <algorithm>
#include <vector>

#include "engine/numeric/median.h"

namespace lavex::factors {
namespace {

constexpr int kReweightingsMax = 30;
constexpr double kResidualMin = 1e-11;
// Keeps directions that no curve spans at their default.
constexpr double kRidge = 1e-13;

// The value y is about x . coefficients, where x has length 1.
struct Sample {
  Vector x;
  double y;
  double weight;
};

Sample sampleOf(const Vector& x, double y, double weight) {
  const double length = std::max(norm(x), 1e-9);
  return {1 / length * x, y / length, weight};
}

// One step of least squares from `start`, with each sample's weight times `emphasis(residual)`.
template <typename Emphasis>
Vector leastSquares(std::span<const Sample> samples, const Vector& start,
                    const Emphasis& emphasis) {
  Matrix moments{};
  Vector pull{};
  double total = 0;
  for (const auto& [x, y, weight] : samples) {
    const double residual = y - inner(x, start);
    const double counted = weight * emphasis(residual);
    moments = moments + outer(counted * x, x);
    pull = pull + counted * residual * x;
    total += counted;
  }
  return start + inverse(moments + (kRidge * total + 1e-90) * Matrix::identity()) * pull;
}

Vector leastSquares(std::span<const Sample> samples, const Vector& start) {
  return leastSquares(samples, start, [](double) { return 1.0; });
}

// Least absolute deviations, by reweighted least squares and then one exact median per coefficient.
Vector medianRegression(std::span<const Sample> samples, Vector fit, std::size_t dimensions) {
  fit = leastSquares(samples, fit);
  for (int round = 0; round < kReweightingsMax; ++round) {
    const Vector last = fit;
    fit = leastSquares(samples, fit, [](double residual) {
      return 1 / std::max(std::abs(residual), kResidualMin);
    });
    if (norm(fit - last) < 1e-14) break;
  }
  std::vector<Weighted> votes;
  for (std::size_t j = 0; j < dimensions; ++j) {
    votes.clear();
    for (const auto& [x, y, weight] : samples) {
      if (std::abs(x[j]) > 1e-6)
        votes.push_back({(y - inner(x, fit)) / x[j], weight * std::abs(x[j])});
    }
    if (!votes.empty()) fit[j] += weightedMedian(votes);
  }
  return fit;
}

// The matrix that takes each slope in u to its slope in z times `basis`, column by column.
template <typename Regression>
Matrix fitScale(std::span<const Match> matches, std::size_t dimensions, const Matrix& basis,
                const Regression& regression) {
  Matrix columns = Matrix::identity();
  std::vector<Sample> samples(matches.size());
  for (std::size_t j = 0; j < dimensions; ++j) {
    std::ranges::transform(matches, samples.begin(), [&](const Match& match) {
      return sampleOf(match.inU.slope, (match.inZ.slope * basis)[j], match.weight);
    });
    columns[j] = regression(samples, columns[j]);
  }
  return transposed(columns);
}

bool isInvertible(const Matrix& matrix) { return norm(matrix) * norm(inverse(matrix)) < 1e7; }

}  // namespace

Frame fitFrame(std::span<const Match> matches, std::size_t dimensions) {
  // Medians depend on the axes that they are taken along, so least squares first undoes any turn.
  Matrix rough = fitScale(matches, dimensions, Matrix::identity(),
                          [](std::span<const Sample> samples, const Vector& start) {
                            return leastSquares(samples, start);
                          });
  if (!isInvertible(rough)) rough = Matrix::identity();
  const auto median = [&](std::span<const Sample> samples, const Vector& start) {
    return medianRegression(samples, start, dimensions);
  };
  const Matrix scale = fitScale(matches, dimensions, inverse(rough), median) * rough;
  if (!isInvertible(scale)) return {{}, scale};

  const Matrix back = inverse(scale);
  std::vector<Sample> samples;
  for (const auto& [inU, inZ, weight] : matches) {
    samples.push_back(sampleOf(inZ.slope * back, inZ.intercept - inU.intercept, weight));
  }
  return {median(samples, {}), scale};
}

}  // namespace lavex::factors
