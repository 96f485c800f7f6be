#include <doctest/doctest.h>

#include "engine/exchange/payouts.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// Only corrected answers can bring these results about, so the settlement is given them.
TEST_CASE("no funder loses more than it put in, and a short pot is shared in proportion") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const std::vector<Id> funders = exchange.signUp(3);
  const MarketPtr market = exchange.open(creator, plainMarket(1));
  for (const Id funder : funders) {
    exchange.call(funder, AddLiquidity{.market = market->id, .subsidy = credits(100)});
  }
  exchange.clock().payingTasksLeft = 0;
  exchange.finalize(questionOf(market, 0), kYesAnswer);
  exchange.writeDirectly(kOperator, [&](const CommandContext& context) {
    execute(context, PayoutBatch{.market = market->id,
                                 .round = context.market(market->id).finalVersion,
                                 .isLast = true,
                                 .fundersGains = {{funders[0], -credits(500)},
                                                  {funders[1], credits(100)},
                                                  {funders[2], credits(300)}}});
  });
  const double pot = 300 + 10 * std::log(2);
  CHECK(isAbout(exchange.balance(creator), 1000 - 10 * std::log(2)));
  CHECK(isAbout(exchange.balance(funders[0]), 900));
  CHECK(isAbout(exchange.balance(funders[1]), 900 + pot / 3));
  CHECK(isAbout(exchange.balance(funders[2]), 900 + 2 * pot / 3));
  exchange.checkAudit();
}

}  // namespace
}  // namespace lavex::test
