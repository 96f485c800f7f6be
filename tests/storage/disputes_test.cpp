#include <doctest/doctest.h>

#include "tests/storage/exchange.h"

// What disputes do as time passes. Who may dispute and rule is tested over the API.
namespace lavex::test {
namespace {

constexpr std::int64_t kThreeDaysMs = 3LL * 24 * 60 * 60 * 1000;

// A lone question, resolved NO against two holders of YES.
struct ContestedAnswer {
  explicit ContestedAnswer(const std::string& location) : exchange(location) {
    exchange.bet(holders[0], market->id, NewsMove{0, 0.6});
    exchange.bet(holders[1], market->id, NewsMove{0, 0.7});
    exchange.call(creator, ResolveQuestion{id, kNoAnswer});
  }

  // After a write, which first meets the deadlines that have passed.
  Question questionAt(Time time) {
    exchange.clock().time = time.value();
    exchange.signUp();
    return exchange.read([&](Queries& queries) { return queries.question(id); });
  }

  Exchange exchange;
  Id creator = exchange.signUp();
  std::vector<Id> holders = exchange.signUp(2);
  MarketPtr market = exchange.open(creator, plainMarket(1));
  Id id = questionOf(market, 0);
  Time graceEnd = exchange.clock().now() + kGraceMs;
};

TEST_CASE("a dispute that nobody rules on holds the answer for three days, across a restart") {
  onBothDatabases([](const std::string& location) {
    ContestedAnswer contested(location);
    Exchange& exchange = contested.exchange;
    exchange.call(contested.holders[0], DisputeAnswer{contested.id, "It happened."});
    exchange.restart();
    CHECK(contested.questionAt(contested.graceEnd + 1000).isDisputed());
    // A later dispute does not lengthen the hold.
    exchange.call(contested.holders[1], DisputeAnswer{contested.id, "It did."});
    CHECK(contested.questionAt(contested.graceEnd + kThreeDaysMs - 1).isDisputed());
    CHECK(exchange.market(contested.market->id)->phase == Phase::closed);

    const Question ended = contested.questionAt(contested.graceEnd + kThreeDaysMs);
    CHECK(ended.status == Status::final);
    CHECK(ended.resolution == kNoAnswer);
    exchange.awaitSettlement(contested.market->id);
    exchange.checkAudit();
  });
}

TEST_CASE("an answer that is upheld within its grace period is final when that ends") {
  ContestedAnswer contested(newFile());
  contested.exchange.call(contested.holders[0], DisputeAnswer{contested.id, "It happened."});
  contested.exchange.call(kOperator, UpholdAnswer{contested.id});
  CHECK(contested.questionAt(contested.graceEnd - 1).status == Status::provisional);
  contested.exchange.clock().time = contested.graceEnd.value();
  CHECK(contested.exchange.refusal(contested.holders[1], DisputeAnswer{contested.id, "Wait!"}) ==
        "questionFinal");
}

TEST_CASE("an answer that is upheld after its grace period is final at once") {
  ContestedAnswer contested(newFile());
  contested.exchange.call(contested.holders[0], DisputeAnswer{contested.id, "It happened."});
  CHECK(contested.questionAt(contested.graceEnd + 5000).isDisputed());
  const Receipt ruling = contested.exchange.call(kOperator, UpholdAnswer{contested.id});
  CHECK(ruling.events.back().as<IndicatorChanged>()->status == Status::final);
  contested.exchange.awaitSettlement(contested.market->id);
  contested.exchange.checkAudit();
}

TEST_CASE("a correction ends the hold, and the new answer has its own grace period") {
  ContestedAnswer contested(newFile());
  contested.exchange.call(contested.holders[0], DisputeAnswer{contested.id, "It happened."});
  const Time correctedAt = contested.graceEnd + 5000;
  CHECK(contested.questionAt(correctedAt).isDisputed());
  contested.exchange.call(contested.creator, ResolveQuestion{contested.id, kYesAnswer});
  CHECK(contested.questionAt(correctedAt + kGraceMs - 1).status == Status::provisional);
  CHECK(contested.questionAt(correctedAt + kGraceMs).status == Status::final);
}

}  // namespace
}  // namespace lavex::test
