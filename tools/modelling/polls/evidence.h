#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

// Forecasts of an election from its polls. A margin is (a - b) / (a + b) for the two leading
// candidates' shares, and a time is in days since 1970.
namespace lavex::polls {

inline constexpr double kDayMs = 86'400'000;

// Stands for every pollster that the file does not name.
inline constexpr std::size_t kUnnamedPollster = 0;

struct Poll {
  // The first and the last day in the field.
  double start = 0;
  double end = 0;
  double margin = 0;
  // Respondents, and the variance that drawing them at random gives the margin.
  double size = 0;
  double samplingVariance = 0;
  std::size_t pollster = kUnnamedPollster;
  // Of registered voters or adults, where the file tells those from likely voters.
  bool unscreened = false;

  double time() const { return (start + end) / 2; }
};

// Margins by year.
using Results = std::map<int, double>;

// It has polls, results or both.
struct State {
  std::string name;
  // In order of time.
  std::vector<Poll> polls;
  Results results;
};

// Everything in the files, whatever its date. Models never see this.
struct Archive {
  // In order of name.
  std::vector<State> states;
  std::vector<Poll> national;
  std::size_t pollsters = 0;
};

// All that a model is given.
struct Evidence {
  // Keeps the polls that ended by `asOf`, and the elections of earlier years. If there were such
  // elections, it keeps the states that voted in the last.
  Evidence(const Archive& archive, double asOf, double electionDay);

  double today;
  double election;
  std::vector<State> states;
  std::vector<Poll> national;
  std::size_t pollsters;
  // How far polls overstated the margin in earlier elections, if the user knows.
  double knownBias = 0;
};

int yearOf(double day);

}  // namespace lavex::polls
