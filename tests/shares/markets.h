#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/lavex.h"
#include "tools/bench/workload/random_markets.h"

// Small markets with every kind of question, and what they should believe once they are tilted.
namespace lavex::testing {

enum class Model : std::uint8_t { probit, logit, scenarios, factors };
inline constexpr std::array kModels{Model::probit, Model::logit, Model::scenarios, Model::factors};

// Questions 0 to 3 are yes/no. The two after these three are too, and may be closed.
inline constexpr std::size_t kNumber = 4, kDate = 5, kLevels = 6, kAlwaysOpen = 7;

StatePtr openMixed(workload::Random& random, Model model);

// The last two questions stay open, or close, or have provisional or final answers or a price.
inline constexpr int kHistories = 4;
StatePtr withHistory(StatePtr state, int history);

// Adds to one question's tilt.
StatePtr tilted(const StatePtr& state, std::size_t indicator, std::vector<double> logs);
// Gives most open questions a tilt whose entries lie up to `size` apart.
StatePtr tiltedAtRandom(workload::Random& random, StatePtr state, double size);
// Buyers push every yes/no question one way, and others move the model back, this many times. The
// tilts and the parameters drift apart, and the prices stay moderate.
StatePtr contested(workload::Random& random, StatePtr state, int rounds, bool byDrags = false);

// A nearby estimate that the question's axis can show.
Estimate nearby(workload::Random& random, const Answers& answers, const Estimate& shown);

// Q and Z, summed plainly from a table of the bare model.
class Reference {
 public:
  explicit Reference(const State& state);

  // Log Q, summed over the answers of the questions that `outcome` leaves out.
  double logSum(const Outcome& outcome) const;
  double logZ(Evidence evidence = Evidence::all) const { return logSum(answersIn(evidence)); }
  std::vector<double> prices(std::size_t indicator, Evidence evidence = Evidence::all) const;
  Outcome answersIn(Evidence evidence) const;

 private:
  Roster roster_;
  std::vector<double> logWeights_;
  // By indicator, by 1 + category and by node. The first row is the sum of the others.
  std::vector<std::vector<std::vector<double>>> logs_;
};

// Every outcome that agrees with the determined questions, and log Q of each.
struct Enumeration {
  explicit Enumeration(const State& state);

  std::vector<Outcome> outcomes;
  std::vector<double> logs;
};

}  // namespace lavex::testing
