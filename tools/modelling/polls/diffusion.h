#pragma once

#include <span>
#include <vector>

// Brownian motion with drift, seen with noise at irregular times.
namespace lavex::polls {

struct Reading {
  double time = 0;
  double value = 0;
  double variance = 0;
};

// In order of time.
using Series = std::vector<Reading>;

// Per day.
struct Diffusion {
  double drift = 0;
  double variance = 0;
  // Of the estimate of the drift.
  double driftVariance = 0;
};

struct Smoothed {
  double mean = 0;
  double variance = 0;
  // With the level at the next reading.
  double covariance = 0;
};

// The level at each reading given all of them, from a flat prior: a Kalman filter forwards, and
// the Rauch-Tung-Striebel smoother backwards.
std::vector<Smoothed> smooth(const Series& series, const Diffusion& diffusion);

enum class Drifting : bool { no, yes };

// The diffusion that all the series share, by EM, with a variance of at least `varianceMin`.
Diffusion estimateDiffusion(std::span<const Series> all, Drifting drifting, double varianceMin);

}  // namespace lavex::polls
