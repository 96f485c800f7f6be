#pragma once

#include <array>
#include <cstddef>
#include <span>

// Arithmetic on arrays, vectorized for the CPU found at run time.
namespace lavex {

// out = exp(in + shift), with the exponent capped at 700. `out` may be `in`.
void exponentiate(std::span<const double> in, double shift, std::span<double> out);

// In place, for positive values.
void takeLogs(std::span<double> values);

// y += factor * x
void addScaled(std::span<double> y, double factor, std::span<const double> x);

double dot(std::span<const double> x, std::span<const double> y);

// The sums of weight * (node - centre)^p, for p from 0 to 4.
std::array<double, 5> powerSums(std::span<const double> weights, std::span<const double> nodes,
                                double centre);

// Both are minus infinity for no values.
double maximum(std::span<const double> values);
double logSumExp(std::span<const double> values);

// The first place of the maximum.
std::size_t argMax(std::span<const double> values);

// Replaces each value by the step from it to the next. The last stays as it is.
void turnIntoSteps(std::span<double> values);

// Adds `rows` up into `sum`, and returns its logSumExp.
double logSumExpOfRows(std::span<const double* const> rows, std::span<double> sum);

// Turns log weights into weights that sum to 1, and returns their logSumExp.
double normalizeLogs(std::span<double> values);

// out = left * right, all row-major, where `left` has `inner` columns.
void multiply(std::span<const double> left, std::span<const double> right, std::size_t inner,
              std::span<double> out);

}  // namespace lavex
