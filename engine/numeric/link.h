#pragma once

#include <array>
#include <cstdint>
#include <span>

// Response curves F(slope * node + intercept), where F is the normal or the logistic
// distribution function, vectorized for the CPU found at run time.
namespace lavex {

enum class Link : std::uint8_t { probit, logit };

struct Line {
  double slope = 0;
  double intercept = 0;

  double at(double node) const { return slope * node + intercept; }
  Line operator-() const { return {-slope, -intercept}; }
  bool operator==(const Line&) const = default;
};

// Adds the sum over `lines` of log F to `yes`, and of log(1 - F) to `no` unless that is empty.
// Both stay accurate however far out the tail is.
void addLogCurves(Link link, std::span<const Line> lines, std::span<const double> nodes,
                  std::span<double> yes, std::span<double> no = {});

// F at each node, and its derivative in the intercept unless `density` is empty. `probability`
// may be `nodes`.
void evaluateCurve(Link link, Line line, std::span<const double> nodes,
                   std::span<double> probability, std::span<double> density = {});

// For each line, the sum over the nodes of weight * F.
void averageCurves(Link link, std::span<const Line> lines, std::span<const double> nodes,
                   std::span<const double> weights, std::span<double> averages);

// A yes/no question under a tilt. Its factor is no * (1 - F) + yes * F. The greater of the two
// weights is 1, and the lesser is at least exp(-kTiltRangeMax).
struct TiltedLine {
  Line line;
  double no = 1;
  double yes = 1;

  bool operator==(const TiltedLine&) const = default;
};
inline constexpr double kTiltRangeMax = 300;

// Adds `sign` times the sum of the factors' logs.
void addLogTiltFactors(Link link, std::span<const TiltedLine> lines, std::span<const double> nodes,
                       double sign, std::span<double> sums);

// The sums over the nodes of weight * the part of the factor that NO makes up, and the same for
// YES.
std::array<double, 2> averageTilted(Link link, const TiltedLine& line,
                                    std::span<const double> nodes, std::span<const double> weights);

// Turns each t into log(F(t) / (1 - F(t))).
void takeLogOdds(Link link, std::span<double> values);

// Beyond this, the normal distribution function is within 1e-17 of 0 or 1.
inline constexpr double kNormalReach = 8.5;

// Between the two tails of a number or date.
inline constexpr int kBinsMax = 200;

// The graded response model: a normal value, and the edges that part its `categories` categories.
//
//   P(above edge j | node) = normalCdf(line.at(node) - sharpness * cut(j))
//
// Then `floorMass` of the probability is spread evenly over the categories.
struct FlooredBins {
  Line line;
  double sharpness = 0;
  int categories = 0;
  double floorMass = 0;
  // Rising from 0, one per edge. Empty where they are 1 apart.
  std::span<const double> cuts;

  double cut(int edge) const { return cuts.empty() ? edge : cuts[edge]; }
};

// These write P(category | node) or its log, category after category.
void fillBins(const FlooredBins& bins, std::span<const double> nodes, std::span<double> rows);
void fillLogBins(const FlooredBins& bins, std::span<const double> nodes, std::span<double> rows);

}  // namespace lavex
