#pragma once

#include <vector>

#include "tools/modelling/polls/diffusion.h"
#include "tools/modelling/polls/evidence.h"

namespace lavex::polls {

// A level on election day, as the polls so far show it.
struct Level {
  double mean = 0;
  // From their noise.
  double samplingVariance = 0;
  // From the days since the last of them.
  double evolutionVariance = 0;
};

// All the polls, smoothed together. Each is the sum of a national trend, its state's slowly moving
// lean, its pollster's house effect, the effect of not screening for likely voters, and noise.
struct Trends {
  explicit Trends(const Evidence& evidence);

  Level nation;
  // By state. That of a state without polls means nothing.
  std::vector<Level> leans;
};

}  // namespace lavex::polls
