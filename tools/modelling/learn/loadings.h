#pragma once

#include <cstddef>
#include <vector>

// How the errors of one event's forecasts go together. Each event has a standard normal latent z,
// and a question with the forecast p and the loading l comes true with the chance
//
//   normalCdf((normalQuantile(p) + l z) / sqrt(1 - l²))
//
// which is the model of a market with one latent.
namespace lavex::learn {

struct HeldOutForecast {
  std::size_t event = 0;
  // Which of the questions that recur from event to event it is, counted from 0.
  std::size_t question = 0;
  double probability = 0;
  bool happened = false;
};

struct LoadingEstimates {
  // For a question that has not been seen.
  double common = 0;
  std::vector<double> byQuestion;
  // The events that had several forecasts.
  std::size_t events = 0;
};

// By maximum likelihood, with each question drawn towards the common loading as far as the evidence
// favours. All are 0 unless the errors go together beyond chance.
LoadingEstimates estimateLoadings(const std::vector<HeldOutForecast>& forecasts,
                                  std::size_t questions);

}  // namespace lavex::learn
