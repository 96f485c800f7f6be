#include "engine/families/factors/algebra.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace lavex::factors {

Spectrum::Spectrum(const Matrix& symmetric) {
  const Eigen::Matrix3d matrix = Eigen::Matrix3d::NullaryExpr(
      [&](Eigen::Index row, Eigen::Index column) { return symmetric[row][column]; });
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(matrix);
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) {
    values[j] = solver.eigenvalues()(j);
    for (Eigen::Index k = 0; k < matrix.rows(); ++k) axes[j][k] = solver.eigenvectors()(k, j);
  }
}

Matrix squareRoot(const Matrix& symmetric) {
  return Spectrum(symmetric).with([](double value) { return std::sqrt(value); });
}

Matrix upperBoundOf(const Matrix& first, const Matrix& second) {
  const Matrix root = squareRoot(first);
  const Spectrum relative(propagate(inverse(root), second));
  return propagate(root, relative.with([](double value) { return std::max(value, 1.0); }));
}

}  // namespace lavex::factors
