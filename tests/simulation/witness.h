#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/simulation/disputes.h"
#include "tests/simulation/edges.h"
#include "tests/simulation/exposure.h"
#include "tests/simulation/matches.h"
#include "tests/simulation/punctuality.h"
#include "tests/simulation/simulator.h"
#include "tests/simulation/solvency.h"
#include "tests/simulation/workload.h"

namespace lavex::simulation {

// Holds an exchange to all that it has ever said. Each call throws if it has gone back on any.
class Witness {
 public:
  Witness(Workload& workload, Random& random, const Plan& plan, Tallies& tallies)
      : workload_(workload), random_(random), plan_(plan), tallies_(tallies) {}

  // An event from the feed or the log: the next one, or one seen before.
  void see(const Event& event);
  Seq lastSeq() const { return Seq(std::ssize(log_)); }
  // Any answer to the request with this key that is not a failure of the database.
  void hear(const std::string& key, const Result<Receipt>& answer);
  // Once every request has its answer.
  void checkNothingElseHappened() const;

 private:
  void checkMoney(const Event& event);

  Workload& workload_;
  Random& random_;
  const Plan& plan_;
  Tallies& tallies_;
  std::vector<std::string> log_;
  // By event: whether a request that caused it is yet to be answered.
  std::vector<bool> isUnclaimed_;
  // The events of each request that succeeded.
  std::map<std::string, std::vector<Seq>> claims_;
  std::map<Id, Solvency> solvencies_;
  std::map<Id, Exposure> exposures_;
  Edges edges_;
  Matches matches_;
  Punctuality punctuality_;
  Disputes disputes_{tallies_};
};

}  // namespace lavex::simulation
