#include "engine/numeric/vector.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/checkpoint.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/vector.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

constexpr double kMinusInfinity = -std::numeric_limits<double>::infinity();

void exponentiateKernel(const double* in, double shift, double* out, std::size_t count) {
  for (std::size_t k = 0; k < count; k += kLanes) {
    store(expOf(hn::Min(load(in + k, count - k) + splat(shift), splat(700))), out + k, count - k);
  }
}

void takeLogsKernel(double* values, std::size_t count) {
  for (std::size_t k = 0; k < count; k += kLanes) {
    store(logOf(load(values + k, count - k, 1)), values + k, count - k);
  }
}

void addScaledKernel(double* y, double factor, const double* x, std::size_t count) {
  for (std::size_t k = 0; k < count; k += kLanes) {
    const std::size_t left = count - k;
    store(hn::MulAdd(splat(factor), load(x + k, left), load(y + k, left)), y + k, left);
  }
}

double dotKernel(const double* x, const double* y, std::size_t count) {
  Vec sum = splat(0);
  for (std::size_t k = 0; k < count; k += kLanes) {
    sum = hn::MulAdd(load(x + k, count - k), load(y + k, count - k), sum);
  }
  return sumOf(sum);
}

void powerSumsKernel(const double* weights, const double* nodes, double centre, std::size_t count,
                     double* sums) {
  Vec totals[] = {splat(0), splat(0), splat(0), splat(0), splat(0)};
  for (std::size_t k = 0; k < count; k += kLanes) {
    const Vec offset = load(nodes + k, count - k) - splat(centre);
    Vec term = load(weights + k, count - k);
    HWY_UNROLL(5)
    for (Vec& total : totals) {
      total = total + term;
      term = term * offset;
    }
  }
  for (const Vec& total : totals) *sums++ = sumOf(total);
}

double maximumKernel(const double* values, std::size_t count) {
  Vec top = splat(kMinusInfinity);
  for (std::size_t k = 0; k < count; k += kLanes) {
    top = hn::Max(top, load(values + k, count - k, kMinusInfinity));
  }
  return maxOf(top);
}

double logSumExpKernel(const double* values, std::size_t count) {
  const double top = maximumKernel(values, count);
  if (std::isinf(top)) return top;
  Vec sum = splat(0);
  for (std::size_t k = 0; k < count; k += kLanes) {
    const Vec below = load(values + k, count - k, kMinusInfinity) - splat(top);
    // Most of a likelihood lies too far below its peak to count.
    if (!hn::AllTrue(Tag(), below < splat(-40))) sum = sum + expOf(below);
  }
  return top + std::log(sumOf(sum));
}

void sumRowsKernel(const double* const* rows, std::size_t rowCount, double* sum,
                   std::size_t count) {
  constexpr std::size_t kUnroll = 4;
  std::size_t k = 0;
  for (; k + kUnroll * kLanes <= count; k += kUnroll * kLanes) {
    Vec totals[kUnroll] = {splat(0), splat(0), splat(0), splat(0)};
    for (std::size_t row = 0; row < rowCount; ++row) {
      for (std::size_t j = 0; j < kUnroll; ++j) {
        totals[j] = totals[j] + load(rows[row] + k + j * kLanes, kLanes);
      }
    }
    for (std::size_t j = 0; j < kUnroll; ++j) store(totals[j], sum + k + j * kLanes, kLanes);
  }
  for (; k < count; k += kLanes) {
    Vec total = splat(0);
    for (std::size_t row = 0; row < rowCount; ++row) total = total + load(rows[row] + k, count - k);
    store(total, sum + k, count - k);
  }
}

// Eight rows against one vector of columns: enough independent sums to fill the FMA units.
void multiplyKernel(const double* left, const double* right, std::size_t rows, std::size_t inner,
                    std::size_t columns, double* out) {
  constexpr std::size_t kTile = 8;
  for (std::size_t column = 0; column < columns; column += kLanes) {
    for (std::size_t row = 0; row < rows; row += kTile) {
      const double* factors[kTile];
      Vec sums[kTile];
      for (std::size_t j = 0; j < kTile; ++j) {
        factors[j] = left + std::min(row + j, rows - 1) * inner;
        sums[j] = splat(0);
      }
      for (std::size_t k = 0; k < inner; ++k) {
        const Vec across = load(right + k * columns + column, columns - column);
        for (std::size_t j = 0; j < kTile; ++j) {
          sums[j] = hn::MulAdd(splat(factors[j][k]), across, sums[j]);
        }
      }
      for (std::size_t j = 0; j < kTile; ++j) {
        if (row + j < rows) store(sums[j], out + (row + j) * columns + column, columns - column);
      }
    }
  }
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(exponentiateKernel);
HWY_EXPORT(takeLogsKernel);
HWY_EXPORT(addScaledKernel);
HWY_EXPORT(dotKernel);
HWY_EXPORT(powerSumsKernel);
HWY_EXPORT(maximumKernel);
HWY_EXPORT(logSumExpKernel);
HWY_EXPORT(sumRowsKernel);
HWY_EXPORT(multiplyKernel);

void exponentiate(std::span<const double> in, double shift, std::span<double> out) {
  checkpoint(in.size());
  HWY_DYNAMIC_DISPATCH(exponentiateKernel)(in.data(), shift, out.data(), in.size());
}

void takeLogs(std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(takeLogsKernel)(values.data(), values.size());
}

void addScaled(std::span<double> y, double factor, std::span<const double> x) {
  HWY_DYNAMIC_DISPATCH(addScaledKernel)(y.data(), factor, x.data(), y.size());
}

double dot(std::span<const double> x, std::span<const double> y) {
  return HWY_DYNAMIC_DISPATCH(dotKernel)(x.data(), y.data(), x.size());
}

std::array<double, 5> powerSums(std::span<const double> weights, std::span<const double> nodes,
                                double centre) {
  std::array<double, 5> sums{};
  HWY_DYNAMIC_DISPATCH(powerSumsKernel)(weights.data(), nodes.data(), centre, weights.size(),
                                        sums.data());
  return sums;
}

double maximum(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(maximumKernel)(values.data(), values.size());
}

double logSumExp(std::span<const double> values) {
  checkpoint(values.size());
  return HWY_DYNAMIC_DISPATCH(logSumExpKernel)(values.data(), values.size());
}

std::size_t argMax(std::span<const double> values) {
  return std::ranges::find(values, maximum(values)) - values.begin();
}

void turnIntoSteps(std::span<double> values) {
  for (std::size_t k = 0; k + 1 < values.size(); ++k) values[k] = values[k + 1] - values[k];
}

double logSumExpOfRows(std::span<const double* const> rows, std::span<double> sum) {
  HWY_DYNAMIC_DISPATCH(sumRowsKernel)(rows.data(), rows.size(), sum.data(), sum.size());
  return logSumExp(sum);
}

double normalizeLogs(std::span<double> values) {
  const double total = logSumExp(values);
  exponentiate(values, -total, values);
  return total;
}

void multiply(std::span<const double> left, std::span<const double> right, std::size_t inner,
              std::span<double> out) {
  checkpoint(out.size() * inner);
  HWY_DYNAMIC_DISPATCH(multiplyKernel)(left.data(), right.data(), left.size() / inner, inner,
                                       right.size() / inner, out.data());
}

}  // namespace lavex
#endif
