#include <doctest/doctest.h>

#include <future>

#include "storage/codec.h"
#include "storage/store.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

Id ownerOf(Exchange& exchange, const std::string& digest) {
  const auto answer = std::make_shared<std::promise<Result<CallerPtr>>>();
  exchange.service().authenticate(
      digest, [answer](Result<CallerPtr> result) { answer->set_value(std::move(result)); });
  const CallerPtr caller = answer->get_future().get().get();
  return caller ? caller->account.id : 0;
}

TEST_CASE("an account's quota of text grows every 30 days") {
  onBothDatabases([](const std::string& location) {
    constexpr std::int64_t kDayMs = 24LL * 60 * 60 * 1000;
    Exchange exchange(location);
    const Id writer = exchange.signUp();
    // 130 questions of 20,000 bytes each: one such market fits in 5 MB, and three in 10 MB.
    CreateMarket wordy = plainMarket(130, 0.1);
    for (IndicatorDraft& draft : wordy.indicators) draft.terms.criteria.assign(20'000, 'x');
    CHECK(exchange.refusal(writer, wordy) == "none");
    exchange.clock().time += 29 * kDayMs;
    CHECK(exchange.refusal(writer, wordy) == "textQuotaExceeded");
    exchange.clock().time += kDayMs;
    exchange.restart();
    CHECK(exchange.refusal(writer, wordy) == "none");
    CHECK(exchange.refusal(writer, wordy) == "none");
    CHECK(exchange.refusal(writer, wordy) == "textQuotaExceeded");
    exchange.checkAudit();
  });
}

TEST_CASE("names and external ids are unique, even when asked for at once") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const auto results = atOnce({&exchange}, {{0, OpenAccount{"Ada"}}, {0, OpenAccount{"ADA"}}});
    CHECK(codeOf(results[1]) == "nameTaken");
    const Id ada = results[0].get().subject;
    CHECK(exchange.read([](Queries& q) { return q.accountNamed("ada"); })->id == ada);
    exchange.call(ada, EditAccount{ada, "Lovelace"});
    CHECK(exchange.refusal(0, OpenAccount{"ada"}) == "none");

    const Id user =
        exchange.call(ada, OpenAccount{.name = "a", .managed = true, .externalId = "7"}).subject;
    CHECK(exchange.refusal(ada, OpenAccount{.name = "b", .managed = true, .externalId = "7"}) ==
          "externalIdTaken");
    CHECK(exchange.read([&](Queries& q) { return q.withExternalId(Named::account, ada, "7"); }) ==
          user);
    for (const char* name : {"", " a", "a\nb"})
      CHECK(exchange.refusal(0, OpenAccount{name}) == "invalidField");
  });
}

TEST_CASE("a key works until it is revoked or expires, and no secret is in the log") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::string key("key\0\xff", 5);
    const CredentialTerms session{.kind = CredentialKind::session,
                                  .expiresAt = exchange.clock().now() + 10,
                                  .digest = "cookie"};
    const Receipt opened =
        exchange.call(0, OpenAccount{"Ada", "password hash", {{.digest = key}, session}});
    for (const Event& event : opened.events) {
      for (const char* secret : {"password hash", "key", "cookie"})
        CHECK(encode(event).find(secret) == std::string::npos);
    }
    exchange.restart();
    CHECK(exchange.read([&](Queries& q) { return q.account(opened.subject); }).passwordHash ==
          "password hash");
    CHECK(ownerOf(exchange, key) == opened.subject);
    CHECK(ownerOf(exchange, "cookie") == opened.subject);
    CHECK(ownerOf(exchange, "key") == 0);
    exchange.clock().time += 10;
    CHECK(ownerOf(exchange, "cookie") == 0);
    exchange.call(opened.subject, RevokeCredential{opened.events.at(1).createdId()});
    CHECK(ownerOf(exchange, key) == 0);
  });
}

TEST_CASE("the wrong account is refused every command") {
  Exchange exchange(newFile());
  const Id owner = exchange.signUp();
  const Id stranger = exchange.signUp();
  const MarketPtr market = exchange.open(owner);
  const Id id = market->id;
  const Id question = questionOf(market, 0);
  const IndicatorDraft draft = plainMarket().indicators[0];
  const Id key = exchange.call(owner, IssueCredential{owner, {.digest = "key"}}).subject;
  const Id proposal = exchange.call(owner, ProposeIndicator{id, draft}).subject;
  const Id order =
      exchange.call(owner, PlaceOrder{id, {.threshold = -1, .budget = credits(1)}}).subject;
  const Seq before = exchange.service().stats().lastSeq;
  const std::vector<Command> commands{
      OpenAccount{.name = "boss", .admin = true},
      EditAccount{owner, "thief"},
      EditAccount{.account = stranger, .admin = true},
      IssueCredential{owner},
      IssueCredential{stranger, {.kind = CredentialKind::invitation}},
      RevokeCredential{key},
      GrantCredits{stranger, credits(1)},
      EditQuestion{question, "Mine"},
      CloseQuestion{question},
      ResolveQuestion{question, kYesAnswer},
      WithdrawResolution{question},
      FinalizeQuestion{question},
      EditMarket{id, "Mine"},
      AddIndicator{id, draft},
      AddLiquidity{.market = id, .liquidity = 1, .fromHouse = true},
      RequestFunding{id},
      CloseMarket{id},
      CancelMarket{id},
      DeclineProposal{proposal},
      CancelOrder{order}};
  for (const Command& command : commands) {
    CAPTURE(command.index());
    CHECK(exchange.refusal(stranger, command) == "forbidden");
    CHECK(exchange.refusal(0, command) == "unauthenticated");
  }
  CHECK(exchange.service().stats().lastSeq == before);
  exchange.call(kOperator, EditAccount{.account = owner, .suspended = true});
  CHECK(exchange.refusal(owner, PlaceBet{id, LatentMove{1, 1}}) == "accountSuspended");
}

TEST_CASE("a repeated request happens once, and gets its first answer for 24 hours") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id trader = exchange.signUp();
    const Id other = exchange.signUp();
    const Id id = exchange.open(trader)->id;
    const Request bet{trader,
                      PlaceBet{.market = id, .move = LatentMove{1, 1}, .expectedVersion = 1},
                      {"k", "f", "memo"}};
    const auto both = atOnce({&exchange}, {bet, bet});
    CHECK_FALSE(both[0].get().repeated);
    CHECK(both[1].get().repeated);
    CHECK_FALSE(exchange.call(other, PlaceBet{id, LatentMove{-1, 1}}, {"k", "f"}).repeated);

    exchange.restart();
    exchange.clock().time += kIdempotencyMs - 1;
    const Receipt& first = both[0].value;
    const Receipt again = exchange.service().call(bet);
    CHECK(again.memo == "memo");
    CHECK(again.price.cost == first.price.cost);
    CHECK(again.balance == first.balance);
    CHECK(again.market->version == 2);
    CHECK(again.price.after->pack() == first.price.after->pack());
    CHECK(exchange.holding(id, trader).trades == 1);
    CHECK(exchange.refusal(trader, Sell{id}, {"k", "another"}) == "idempotencyConflict");
    ++exchange.clock().time;
    CHECK(exchange.refusal(trader, bet.command, bet.idempotency) == "versionConflict");
  });
}

}  // namespace
}  // namespace lavex::test
