#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/exchange/events.h"
#include "engine/exchange/notifications.h"
#include "engine/exchange/viewer.h"

namespace lavex {

namespace sql {
class Connection;
}
class StateCache;

inline constexpr std::size_t kPageSizeMax = 1000;
inline constexpr std::int64_t kUnreadCountMax = 100;

// In a list that is not in order of id: the value by which an item is placed, and the event after
// which the order was taken.
struct SortKey {
  std::int64_t value = 0;
  Seq asOf = 0;
};

struct PageRequest {
  // 0 for the first page, then the last page's `next`.
  std::int64_t cursor = 0;
  std::size_t limit = 50;
  // The last page's `nextSortKey`.
  std::optional<SortKey> sortKey;
};

template <typename Item>
struct Page {
  std::vector<Item> items;
  // 0 on the last page.
  std::int64_t next = 0;
  std::optional<SortKey> nextSortKey;
};

// Who a secret belongs to.
struct Caller {
  Account account;
  Credential credential;
};

// An event that changed a market's version, with the states around it.
struct Moment {
  Event event;
  // Null for the opening.
  StatePtr before;
  StatePtr after;
};

// A question's terms from one event on.
struct QuestionVersion {
  Seq seq = 0;
  Time at = 0;
  Id author = 0;
  QuestionTerms terms;
};

struct Notification {
  NotificationKind kind = NotificationKind::payout;
  Event event;
};

enum class MarketOrder : std::uint8_t { newest, active, volume };

struct MarketFilter {
  // Every word must occur in the title, the description or a question's title, in any case.
  std::string search;
  Id creator = 0;
  std::optional<Phase> phase;
  // Only this one's markets.
  Id tournament = 0;
  MarketOrder order = MarketOrder::newest;
  // As topicNamed() gives it.
  std::string topic;
  // Only those that this account follows, by themselves or by a topic.
  Id follower = 0;
  // Only the unlisted ones, or only the others.
  std::optional<bool> unlisted;
};

struct TopicUse {
  std::string topic;
  std::int64_t markets = 0;
};

struct QuestionFilter {
  std::string search;
  Id creator = 0;
  std::optional<Status> status;
  // Only those with a `source`.
  bool mirrored = false;
  // Only those that await a ruling.
  bool disputed = false;
};

// Reads one consistent moment of the database. The calls block, so a server gets one through
// Service::read. A lookup by id refuses with Fault::notFound. Pages run newest first.
class Queries {
 public:
  Queries(sql::Connection& connection, StateCache& states)
      : connection_(&connection), states_(&states) {}

  // From here on, what `viewer` may not see does not exist, for any query.
  void restrictTo(Viewer viewer) { viewer_ = std::move(viewer); }
  void restrictToActor(Id actor);

  Account account(Id id);
  // In any letter case, and not among platforms' users.
  std::optional<Account> accountNamed(std::string_view name);
  // As in Account::identity.
  std::optional<Account> accountWithIdentity(std::string_view identity);
  Page<Account> accounts(PageRequest page);
  // One page, in order of name.
  Page<Account> accountsStartingWith(std::string_view name, PageRequest page);
  // Empty if the secret is unknown, revoked or expired.
  std::optional<Caller> caller(std::string_view digest, Time now);
  // Those not revoked, oldest first.
  std::vector<Credential> credentials(Id account);
  // What `owner` gave this external id to, or 0. An account's owner is its platform.
  Id withExternalId(Named kind, Id owner, std::string_view externalId);

  Money balance(Id account, Id currency = kCredits);
  Page<Event> ledger(Id account, Id currency, PageRequest page);

  Question question(Id id);
  Page<Question> questions(const QuestionFilter& filter, PageRequest page);
  // In the order of its indicators.
  std::vector<Question> questionsOf(const Market& market);
  Page<QuestionVersion> questionVersions(Id id, PageRequest page);
  // As they stood after the event `seq`, which is not from before the question.
  QuestionTerms termsAt(Id question, Seq seq);
  // The last `count` up to the event `through`, newest first.
  std::vector<QuestionChanged> statusChanges(Id id, Seq through, std::int64_t count);
  // Of its present answer and of earlier ones.
  Page<Event> disputes(Id id, PageRequest page);

  MarketPtr market(Id id);
  Page<MarketPtr> markets(const MarketFilter& filter, PageRequest page);
  // The commonest among the newer markets, commonest first.
  std::vector<TopicUse> topics();
  Proposal proposal(Id id);
  Page<Proposal> proposals(Id market, std::optional<ProposalStatus> status, PageRequest page);
  Order order(Id id);
  // Ended ones too. A market's open orders are in the Market.
  Page<Order> ordersOf(Id account, PageRequest page);

  // Empty if the account has never traded in the market or funded it.
  std::optional<Holding> holding(Id market, Id account);
  // The traders of a market, in order of account.
  Page<Holding> holdingsIn(Id market, PageRequest page);
  // An account's portfolio, which includes the markets that it funded.
  Page<Holding> holdingsOf(Id account, PageRequest page);
  // With its newest kTradesNettedMax trades, for prospects() and freeCash().
  Position position(const Market& market, const Holding& holding);
  // The same for priceSale(), less any trades that a sale of `fraction` has no need of.
  Position positionToSell(const Market& market, const Holding& holding, double fraction);
  // The events of the last `count` trades of position(), newest first.
  std::vector<Event> newestLegs(const Holding& holding, std::size_t count, Version after = 0);

  // Bets and sales in a market, of an account, or both. 0 stands for any, in one of the two.
  // Any market means any in `currency`.
  Page<Moment> trades(Id market, Id account, PageRequest page, Id currency = kCredits);
  // Every version of a market, oldest first.
  Page<Moment> history(Id market, PageRequest page);
  // For a chart: at most `count` evenly spaced versions, with the first and last, oldest first.
  std::vector<Moment> sampledHistory(const Market& market, std::size_t count);
  StatePtr stateAt(Id market, Version version);
  // The version that held at that time, or 0 before the opening.
  Version versionAt(const Market& market, Time time);
  // What recent changes are measured from: the version of a day ago, or the opening if that is
  // later.
  Version dayOldVersion(const Market& market, Time now);

  Tournament tournament(Id id);
  // Whoever has its invitation may know of it.
  std::optional<Tournament> invitedTo(std::string_view invitation);
  // Without their invitations.
  Page<Tournament> tournaments(PageRequest page);
  // Whether all its markets are settled and scored.
  bool isSettled(const Tournament& tournament);
  bool isMember(Id tournament, Id account);
  // In order of account.
  Page<Member> members(Id tournament, PageRequest page);
  std::vector<Id> removedMembers(Id tournament);
  Comment comment(Id id);
  // The newest thread first, and each thread oldest first.
  Page<Comment> comments(Id market, PageRequest page);
  Page<Notification> notifications(Id account, PageRequest page);
  // At most kUnreadCountMax.
  std::int64_t unreadNotifications(const Account& account);
  Page<Event> adminLog(PageRequest page);

  Seq lastSeq();
  // Oldest first.
  std::vector<Event> eventsAfter(Seq seq, std::size_t limit);

  // For queries that live in other files. A restricted reader can only have the second, for a
  // query that keeps to one currency.
  sql::Connection& connection();
  sql::Connection& connectionFor(Id currency);

 private:
  bool seesMarket(Id market);
  void requireMarket(Id market);
  Question asSeen(Question question);
  std::vector<Moment> moments(std::vector<Event> events);
  Position positionSince(const Market& market, const Holding& holding, Version version);

  sql::Connection* connection_;
  StateCache* states_;
  Viewer viewer_ = Viewer::exchange();
  std::map<Id, Id> marketVisibilities_;
};

}  // namespace lavex
