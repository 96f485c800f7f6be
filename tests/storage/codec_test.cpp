#include "storage/codec.h"

#include <doctest/doctest.h>

#include <set>

#include "engine/core/refusal.h"
#include "engine/scoring/standing.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// What protoc makes of these bytes, by the schema.
std::string runProtoc(const std::string& option, const std::string& input) {
  const bench::ScratchFolder folder;
  return bench::Process({"sh", "-c", R"(protoc --proto_path=schema "$1" events.proto < "$2")", "sh",
                         option, folder.write("input", input)})
      .finish();
}

// protoc reads our bytes as it reads its own encoding of `text`, which names each field.
template <typename Message>
void checkSchema(const std::string& type, const Message& message, const std::string& text) {
  CAPTURE(text);
  const std::string bytes = encode(message);
  CHECK(runProtoc("--decode=lavex." + type, bytes) ==
        runProtoc("--decode=lavex." + type, runProtoc("--encode=lavex." + type, text)));
  CHECK(encode(decode<Message>(bytes)) == bytes);
}

Money micros(std::int64_t amount) { return Money::fromMicros(amount); }

const Packed kPacked{{-1, 2}, {0.5}, {"n"}};
const std::string kPackedText = "{ integers: [-1, 2] reals: 0.5 names: 'n' }";
const QuestionTerms kTerms{"t", "c",  {AnswerKind::date, 1, 2, 3, true}, "u", {"l"}, 4, "e", "s",
                           "r", {"a"}};
const std::string kTermsText =
    "{ title: 't' criteria: 'c' answers { kind: DATE min: 1 max: 2 bins: 3 logarithmic: true } "
    "unit: 'u'"
    " levels: 'l' closes_at: 4 external_id: 'e' source: 's' source_url: 'r' source_answers: 'a' }";
const MarketText kText{"t", "d", {{"n", "u", "l", "h"}}, {{"r", 0, 2, 1}}, "o", 270, {"a", "b"}};
const std::string kTextText =
    "{ title: 't' description: 'd' latents { name: 'n' unit: 'u' low: 'l' high: 'h' }"
    " ranges { name: 'r' from: 0 to: 2 factor: 1 } total_name: 'o' total_target: 270"
    " topics: ['a', 'b'] }";
const IndicatorDraft kDraft{1, kTerms, {0.0, {0.5}, {Range{2, 1, 3}}}, 0};
const std::string kDraftText = "{ question: 1 terms " + kTermsText +
                               " forecast { overall { probability: 0 } loadings: 0.5"
                               " by_scenario { range { median: 2 low: 1 high: 3 } } } weight: 0 }";
const OrderTerms kOrderTerms{1, true, 0.5, micros(2), 3};
const std::string kOrderTermsText =
    "{ question: 1 when_above: true threshold: 0.5 budget: 2 expires_at: 3 }";
const CredentialTerms kKeyTerms{CredentialKind::invitation, Scope::service, "l", "h", 1, "secret"};
const std::string kKeyTermsText =
    "{ kind: INVITATION scope: SERVICE label: 'l' hint: 'h' expires_at: 1 }";

TEST_CASE("every kind of event is stored as schema/events.proto says") {
  const std::vector<std::pair<Fact, std::string>> facts{
      {Traded{0,
              1,
              kPacked,
              2,
              micros(3),
              micros(-4),
              0.5,
              Shortfall::cash,
              5,
              6,
              micros(0),
              {{7, {0, -8}}},
              micros(-9),
              micros(10),
              true,
              11,
              12},
       "traded { move: 0 indicator: 1 step " + kPackedText +
           " liquidity: 2 worst_loss: 3 paid_in_before: -4 reach: 0.5 shortfall: CASH order: 5 "
           "previous: 6 charge: 0 shares { indicator: 7 micros: [0, -8] } share_cost: -9 "
           "complete_sets: 10 is_only_shares: true leg_gap: 11 counter_order: 12 }"},
      {PaidOut{PayoutReason::shares, {1, 2}}, "paid_out { reason: SHARES questions: [1, 2] }"},
      {AccountOpened{
           {1, "n", 2, true, false, true, 3, "e", {4, 5}, "secret", {6}, 7, true, 8, "i", true}},
       "account_opened { account { id: 1 name: 'n' created_at: 2 admin: true suspended: true "
       "platform: 3"
       " external_id: 'e' credentials: [4, 5] tournaments: 6 notifications_read: 7 identity: 'i' "
       "suspended_by_platform: true text_bytes: 8 deleted: true } }"},
      {AccountEdited{"n", false, true, true, "secret", "", true},
       "account_edited { name: 'n' admin: false suspended: true password_changed: true identity: "
       "'' deleted: true }"},
      {CredentialIssued{kKeyTerms}, "credential_issued { terms " + kKeyTermsText + " }"},
      {CredentialRevoked{1}, "credential_revoked { credential: 1 }"},
      {CreditsGranted{}, "credits_granted {}"},
      {CreditsTransferred{1}, "credits_transferred { counterparty: 1 }"},
      {WebhookSet{true, "secret", "secret"}, "webhook_set { exists: true }"},
      {QuestionCreated{kTerms}, "question_created { terms " + kTermsText + " }"},
      {QuestionEdited{1, kTerms}, "question_edited { question: 1 terms " + kTermsText + " }"},
      {QuestionChanged{1, Status::final, kNotApplicable, 2, true, true},
       "question_changed { question: 1 status: FINAL resolution {} final_at: 2 withdraws: true "
       "corrects: true }"},
      {MarketOpened{{1, 2, 3, kText, "e", Link::logit, 4, 5, {{6, 7}}, 9, micros(10), true},
                    8,
                    kPacked,
                    micros(0)},
       "market_opened { listing { creator: 1 currency: 2 created_at: 3 text " + kTextText +
           " external_id: 'e' link: LOGIT opening_mean: 4 opening_sd: 5 indicators { question: 6 "
           "weight: 7 } visibility: 9 cap: 10 unlisted: true }"
           " liquidity: 8 backing: 0 state " +
           kPackedText + " }"},
      {MarketEdited{kText, {{1}}, 2},
       "market_edited { text " + kTextText + " weights { question: 1 } reworded: 2 }"},
      {IndicatorAdded{{1}, kPacked, micros(2)},
       "indicator_added { indicator { question: 1 } backing: 2 state " + kPackedText + " }"},
      {IndicatorChanged{
           1, Status::provisional, kLeftOut, 2, true, true, {0, 1000}, {0.5}, kNotApplicable},
       "indicator_changed { indicator: 1 status: PROVISIONAL value: -1 question: 2 withdraws: true "
       "is_at_price: true price: [0, 1000] axis: 0.5 resolution {} }"},
      {LiquidityRaised{1, micros(-2)}, "liquidity_raised { liquidity: 1 backing: -2 }"},
      {PricesFixed{{{1, {400, 600}}}},
       "prices_fixed { prices { indicator: 1 price: [400, 600] } }"},
      {HouseDeposited{micros(-1)}, "house_deposited { backing: -1 }"},
      {HouseRepaid{}, "house_repaid {}"},
      {FundingRequested{}, "funding_requested {}"},
      {FunderRepaid{}, "funder_repaid {}"},
      {PayoutsAdvanced{0}, "payouts_advanced { paid_through: 0 }"},
      {MarketSettled{}, "market_settled {}"},
      {MarketCancelled{true}, "market_cancelled { refunds: true }"},
      {IndicatorProposed{kDraft, "n"},
       "indicator_proposed { indicator " + kDraftText + " note: 'n' }"},
      {ProposalDecided{1, ProposalStatus::accepted},
       "proposal_decided { proposal: 1 status: ACCEPTED }"},
      {OrderPlaced{kOrderTerms}, "order_placed { terms " + kOrderTermsText + " }"},
      {OrderEnded{1, OrderStatus::expired}, "order_ended { order: 1 status: EXPIRED }"},
      {TournamentOpened{
           {1, 2, {"t", "d", 3, 4}, true, micros(5), micros(6), 7, true, 8, {9}, "secret"}},
       "tournament_opened { tournament { id: 1 organiser: 2 terms { title: 't' description: 'd' "
       "starts_at: 3 ends_at: 4 }"
       " is_private: true bankroll: 5 cap: 6 created_at: 7 ended: true members: 8 markets: 9 } }"},
      {TournamentEdited{{"t"}, true, "secret"},
       "tournament_edited { terms { title: 't' } invitation_changed: true }"},
      {TournamentEnded{}, "tournament_ended {}"},
      {MemberJoined{}, "member_joined {}"},
      {MemberRemoved{}, "member_removed {}"},
      {CommentPosted{"t", 1, 2}, "comment_posted { text: 't' parent: 1 bet: 2 }"},
      {AnswerDisputed{1, "r", 2, true},
       "answer_disputed { question: 1 reason: 'r' held_until: 2 organiser_may_rule: true }"},
      {AnswerUpheld{1, {2, 3}}, "answer_upheld { question: 1 disputers: [2, 3] }"},
      {MarketUnlisted{true}, "market_unlisted { unlisted: true }"},
      {ForecastMoved{1, 0.25, Range{2, 1, 3}, 4},
       "forecast_moved { question: 1 before { probability: 0.25 }"
       " after { range { median: 2 low: 1 high: 3 } } version: 4 }"},
      {FollowChanged{1, "t", true}, "follow_changed { market: 1 topic: 't' stops: true }"},
      {CommentHidden{1}, "comment_hidden { comment: 1 }"},
      {NotificationsRead{1}, "notifications_read { through: 1 }"}};
  std::set<std::size_t> kinds;
  for (const auto& [fact, text] : facts) {
    kinds.insert(fact.index());
    checkSchema(
        "Event",
        Event{1, 2, kOperator, 3, 4, 5, 6, micros(-7), micros(8), 9, fact, 10, micros(11), true,
              12},
        "seq: 1 at: 2 actor: -1 account: 3 market: 4 version: 5 currency: 6 amount: -7 balance: 8"
        " previous_entry: 9 visibility: 10 notional: 11 by_admin: true platform: 12 " +
            text);
  }
  CHECK(kinds.size() == std::variant_size_v<Fact>);
}

TEST_CASE("every record is stored as schema/records.proto says") {
  checkSchema("Credential", Credential{1, 2, kKeyTerms, 3, true},
              "id: 1 account: 2 terms " + kKeyTermsText + " created_at: 3 revoked: true");
  checkSchema("Question",
              Question{1,
                       2,
                       kTerms,
                       3,
                       Status::closed,
                       4,
                       Resolution{Resolution::Kind::price, 5, {1, 999}},
                       6,
                       7,
                       8,
                       {9},
                       10,
                       11,
                       12,
                       true,
                       true,
                       {13, 14},
                       15,
                       true},
              "id: 1 creator: 2 terms " + kTermsText +
                  " created_at: 3 status: CLOSED closed_at: 4 resolution { kind: PRICE value: 5 "
                  "price: [1, 999] } "
                  "resolver: 6"
                  " resolved_at: 7 final_at: 8 markets: 9 tournament: 10 visibility: 11"
                  " reworded_at: 12 resolved_by_admin: true was_corrected: true"
                  " disputers: [13, 14] held_until: 15 organiser_may_rule: true");
  checkSchema("Account", Account{.followedMarkets = {1, 2}, .followedTopics = {"t"}},
              "followed_markets: [1, 2] followed_topics: 't'");
  const Order order{1, 2, 3, kOrderTerms, 4, OrderStatus::closed, micros(5)};
  checkSchema("Market", Market{1,         nullptr, nullptr,   2,         Phase::settling,
                               true,      3,       micros(4), micros(5), micros(6),
                               micros(7), 8,       9,         10,        11,
                               12,        13,      14,        0,         {order},
                               true,      15,      {16},      micros(0), micros(17),
                               18,        true,    {19, 0},   true,      20,
                               21},
              "id: 1 version: 2 phase: SETTLING cancelled: true liquidity: 3 pot: 4 deposited: 5 "
              "returned: 6"
              " volume: 7 trades: 8 traders: 9 pending_proposals: 10 changed_at: 11 last_event: 12 "
              "edition: 13"
              " final_version: 14 paid_through: 0 orders { id: 1 market: 2 account: 3 terms " +
                  kOrderTermsText +
                  " created_at: 4 status: CLOSED spent: 5 } orders_due: true comments: 15"
                  " proposers: 16 backing: 0 house_deposit: 17 holdings_in_profit: 18 refunds: true"
                  " funders: [19, 0] funding_requested: true announced_version: 20"
                  " announced_at: 21");
  checkSchema("Holding",
              Holding{1,
                      2,
                      micros(-3),
                      micros(4),
                      micros(5),
                      6,
                      7,
                      8,
                      9,
                      true,
                      {{{10, {0, 11}}, micros(12)}},
                      micros(-13),
                      14},
              "market: 1 account: 2 legs_paid_in: -3 staked: 4 subsidy: 5 trades: 6 last_trade: 7 "
              "last_netting: 8"
              " sold_out_version: 9 settled: true shares { shares { indicator: 10 micros: [0, 11] }"
              " cost: 12 } shares_paid_in: -13 leg_gap: 14");
  checkSchema("Proposal", Proposal{1, 2, 3, kDraft, "n", 4, ProposalStatus::declined},
              "id: 1 market: 2 proposer: 3 indicator " + kDraftText +
                  " note: 'n' created_at: 4 status: DECLINED");
  checkSchema(
      "Scorecard",
      scoring::Scorecard{1, 2, 3, 4, {0.5}, {0.25}, {-0.5}, 5, {{{6, {7, 8}}, micros(9)}}, 1.5},
      "market: 1 account: 2 through: 3 last_trade: 4 forecasts: 0.5 gains_if_yes: 0.25"
      " gains_if_no: -0.5 closed_before: 5 gain: 1.5"
      " matched { shares { indicator: 6 micros: [7, 8] } cost: 9 }");
  checkSchema("ScoreSheet",
              scoring::ScoreSheet{1, 2, 3, true, {{4, 5, true, kLeftOut, {6, 7}, true, 0}}, {8}},
              "market: 1 creator: 2 through: 3 settled: true questions { question: 4 indicator: 5"
              " is_yes_no: true value: -1 judges: [6, 7] is_resolved: true closed_rank: 0 }"
              " funders: 8");
  checkSchema("Member", Member{1, 2, 3, true},
              "tournament: 1 account: 2 joined_at: 3 removed: true");
  checkSchema(
      "Comment", Comment{1, 2, 3, 4, "t", 5, 6, 7, 8},
      "id: 1 market: 2 author: 3 created_at: 4 text: 't' parent: 5 thread: 6 bet: 7 hidden_by: 8");
  checkSchema("PastRequest", PastRequest{"f", "m", 1, 2, 3, 4, 5},
              "fingerprint: 'f' memo: 'm' subject: 1 after: 2 last: 3 market: 4 version: 5");
}

TEST_CASE("a zero comes back as zero, whatever the struct's default") {
  const Event event{.fact = Traded{.reach = 0}};
  CHECK(decode<Event>(encode(event)).as<Traded>()->reach == 0);
  CHECK(decode<Credential>(encode(Credential{.terms = {.scope = Scope::read}})).terms.scope ==
        Scope::read);
}

TEST_CASE("bytes that are no message are refused") {
  const std::string bytes = encode(kPacked);
  CHECK_THROWS_AS(decode<Packed>(bytes.substr(0, bytes.size() - 1)), Refusal);
  CHECK_THROWS_AS(decode<Packed>("\x08\x01"), Refusal);
  CHECK_THROWS_AS(decode<Packed>("\x48\x01"), Refusal);
  CHECK_THROWS_AS(decode<Packed>("\x12\x03xyz"), Refusal);
}

}  // namespace
}  // namespace lavex::test
