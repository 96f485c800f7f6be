#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace lavex::scoring {

// Every interval here is a 95% one, and every test is two-sided.
inline constexpr double kSignificance = 0.05;

struct Interval {
  double low = 0;
  double high = 0;
};

// The test that a mean is 0.
struct TestResult {
  double statistic = 0;
  double pValue = 1;
};

double mean(std::span<const double> values);
// With n - 1 in the denominator.
double variance(std::span<const double> values);

// Student's interval. Where `clusterSizes` cuts the values into runs that may move together, it is
// widened to the cluster-robust error if that is larger. Absent for fewer than two values.
std::optional<Interval> meanInterval(std::span<const double> values,
                                     std::span<const std::size_t> clusterSizes = {});

// Wilson's interval for a frequency.
Interval wilsonInterval(double frequency, double count);

// Both are absent for fewer than two differences, or one that is infinite.
std::optional<TestResult> pairedT(std::span<const double> differences);
// Allows for correlation up to `horizon` - 1 events apart, with Bartlett's weights and the small
// sample correction of Harvey, Leybourne and Newbold. A horizon of 1 gives the paired t test.
std::optional<TestResult> dieboldMariano(std::span<const double> differences, std::size_t horizon);

// The z that a standard normal passes, either way, with this probability.
double criticalZ(double probability);

}  // namespace lavex::scoring
