#pragma once

#include <vector>

#include "api/service/request.h"
#include "engine/exchange/books.h"
#include "tests/simulation/plan.h"

namespace lavex::simulation {

// What a crowd of traders and creators asks for. It sees the exchange through its events alone.
class Workload {
 public:
  Workload(Random& random, const Plan& plan) : random_(random), plan_(plan) {}

  // Replays the log's next event.
  void notice(const Event& event);
  Books& books() { return books_; }
  const std::vector<Id>& accounts() const { return accounts_; }
  const std::vector<Id>& unsettledMarkets() const { return markets_; }

  // Many are refused.
  Request next(Time now);
  // The same, but with more markets and answers, so that a short run leaves some of each status.
  Request nextForOldRelease(Time now);
  // A resolution of each question that has none.
  std::vector<Request> lastResolutions();

 private:
  Request openMarket(Time now);
  Request organise(Time now);
  Time closeTime(Time now);
  void dress(IndicatorDraft& draft, Time now);
  Sell sale(const Market& market, Id seller);
  OrderTerms order(const Market& market, Time now);
  Command trade(const Market& market, Id trader, Time now);
  Request upkeep(const Market& market, Time now);
  Request fund(const Market& market);
  Request judge(const Market& market);
  Request contest(const Market& market);
  Money amount(double low, double high);

  Random& random_;
  const Plan& plan_;
  Books books_;
  std::vector<Id> accounts_;
  std::vector<Id> markets_;
  // Those that have not ended.
  std::vector<Id> tournaments_;
  Id lastProposal_ = 0;
};

}  // namespace lavex::simulation
