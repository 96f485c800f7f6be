#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "engine/model/limits.h"

// Vectors and matrices over the latents. With two, the third axis is there but idle: 0 in a vector,
// and as in the identity in a matrix. Products are written out, as they must replay bit for bit.
namespace lavex::factors {

inline constexpr std::size_t kAxes = kFactorsMax;

struct Vector : std::array<double, kAxes> {
  static Vector unit(std::size_t axis) {
    Vector vector{};
    vector[axis] = 1;
    return vector;
  }
};

inline Vector operator+(const Vector& a, const Vector& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Vector operator*(double factor, const Vector& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
inline Vector operator-(const Vector& a, const Vector& b) { return a + -1 * b; }
inline double inner(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline std::span<double> partsOf(Vector& a) { return a; }
inline double norm(const Vector& a) { return std::sqrt(inner(a, a)); }
inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Row by row.
struct Matrix : std::array<Vector, kAxes> {
  static Matrix diagonal(const Vector& entries) {
    return {entries[0] * Vector::unit(0), entries[1] * Vector::unit(1),
            entries[2] * Vector::unit(2)};
  }
  static Matrix identity() { return diagonal({1, 1, 1}); }
};

inline Matrix operator+(const Matrix& a, const Matrix& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Matrix operator*(double factor, const Matrix& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
inline Matrix operator-(const Matrix& a, const Matrix& b) { return a + -1 * b; }
inline Vector operator*(const Matrix& a, const Vector& b) {
  return {inner(a[0], b), inner(a[1], b), inner(a[2], b)};
}
// A row vector times a matrix.
inline Vector operator*(const Vector& a, const Matrix& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Matrix operator*(const Matrix& a, const Matrix& b) { return {a[0] * b, a[1] * b, a[2] * b}; }
inline Matrix outer(const Vector& a, const Vector& b) { return {a[0] * b, a[1] * b, a[2] * b}; }
inline Matrix transposed(const Matrix& a) {
  return {a * Vector::unit(0), a * Vector::unit(1), a * Vector::unit(2)};
}
inline double determinant(const Matrix& a) { return inner(a[0], cross(a[1], a[2])); }
inline Matrix inverse(const Matrix& a) {
  return 1 / determinant(a) * transposed({cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])});
}
inline double norm(const Matrix& a) { return norm(Vector{norm(a[0]), norm(a[1]), norm(a[2])}); }

// The covariance of `map` times a vector whose own is `covariance`.
inline Matrix propagate(const Matrix& map, const Matrix& covariance) {
  return map * covariance * transposed(map);
}

// Of a symmetric matrix.
struct Spectrum {
  explicit Spectrum(const Matrix& symmetric);

  // The matrix with the same axes, and with `change` made to each value.
  template <typename Change>
  Matrix with(const Change& change) const {
    Matrix result{};
    for (std::size_t j = 0; j < kAxes; ++j)
      result = result + change(values[j]) * outer(axes[j], axes[j]);
    return result;
  }

  // Smallest first.
  Vector values{};
  Matrix axes{};
};

Matrix squareRoot(const Matrix& symmetric);

// A small matrix that neither of two positive definite ones exceeds in any direction.
Matrix upperBoundOf(const Matrix& first, const Matrix& second);

}  // namespace lavex::factors
