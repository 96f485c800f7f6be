#include "storage/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "storage/community_rows.h"
#include "storage/log_watch.h"
#include "storage/queries.h"
#include "storage/question_history.h"
#include "storage/rows.h"
#include "storage/state_cache.h"
#include "storage/webhooks.h"

namespace lavex {
namespace {

// Per table. Past it the table starts empty again, so memory stays flat.
constexpr std::size_t kCachedRecordsMax = 50'000;
// Markets count by their indicators, and by this much more each.
constexpr std::size_t kCachedMarketWeightMax = 200'000;
constexpr std::size_t kMarketWeightMin = 16;
// Further behind than this, starting with an empty cache is quicker than reading the log.
constexpr std::int64_t kCatchUpEventsMax = 2000;
// One sweep deletes at most this stretch of past requests.
constexpr std::int64_t kForgottenSpanMs = 20'000;

bool changesDeadlines(const Event& event) {
  return event.is<QuestionCreated, QuestionEdited, QuestionChanged, AnswerDisputed, AnswerUpheld,
                  OrderPlaced, OrderEnded, TournamentOpened, TournamentEdited, TournamentEnded>();
}

}  // namespace

Time earliestDeadline(sql::Connection& connection) {
  return Time(connection.integer(
      "SELECT min(due_at) FROM (SELECT min(due_at) AS due_at FROM questions WHERE due_at > 0"
      " UNION ALL SELECT min(due_at) FROM orders WHERE due_at > 0"
      " UNION ALL SELECT min(due_at) FROM tournaments WHERE due_at > 0) AS earliest"));
}

Store::Store(Connect connect, StateCache& states, LogWatch* watch)
    : connect_(std::move(connect)), states_(states), watch_(watch) {
  using Pair = std::pair<Id, Id>;
  books_.accounts.load = [this](Id id) { return rows::account(*connection_, id); };
  books_.credentials.load = [this](Id id) { return rows::credential(*connection_, id); };
  books_.wallets.load = [this](Pair key) {
    return rows::wallet(*connection_, key.first, key.second);
  };
  books_.questions.load = [this](Id id) { return rows::question(*connection_, id); };
  books_.markets.load = [this](Id id) {
    std::optional<Market> market = rows::market(*connection_, states_, id);
    if (market) marketWeight_ += kMarketWeightMin + market->state->size();
    return market;
  };
  books_.holdings.load = [this](Pair key) {
    return rows::holding(*connection_, key.first, key.second);
  };
  books_.proposals.load = [this](Id id) { return rows::proposal(*connection_, id); };
  books_.orders.load = [this](Id id) { return rows::order(*connection_, id); };
  books_.claims.load = [this](const std::string& key) { return rows::claim(*connection_, key); };
  books_.tournaments.load = [this](Id id) { return rows::tournament(*connection_, id); };
  books_.members.load = [this](Pair key) {
    return rows::member(*connection_, key.first, key.second);
  };
  books_.comments.load = [this](Id id) { return rows::comment(*connection_, id); };
}

void Store::begin() {
  const bool wasConnected = connection_ != nullptr;
  Seq lastSeq = 0;
  try {
    lastSeq = open();
  } catch (const sql::Failure&) {
    // A connection that died while idle is no reason to fail a write.
    if (!wasConnected || !connection_->isBroken()) throw;
    abandon();
    lastSeq = open();
  }
  if (lastSeq != books_.lastSeq) catchUp(lastSeq);
}

Seq Store::open() {
  if (!connection_) connection_ = connect_();
  connection_->begin(sql::Access::write);
  if (watch_ != nullptr) return watch_->check(*connection_);
  return Queries(*connection_, states_).lastSeq();
}

// Trades are most of what others write, and are taken into the cache. Anything else empties it.
void Store::catchUp(Seq lastSeq) {
  const std::int64_t missed = lastSeq - books_.lastSeq;
  const Seq seen = std::exchange(books_.lastSeq, lastSeq);
  if (missed < 0 || missed > kCatchUpEventsMax) return forgetAll();
  for (const Event& event : Queries(*connection_, states_).eventsAfter(seen, missed)) {
    if (!event.is<Traded>() || event.as<Traded>()->order != 0) return forgetAll();
    books_.markets.forget(event.market);
    if (Wallet* wallet = books_.wallets.cached({event.account, event.currency})) {
      *wallet = {event.account, event.currency, event.balance, event.seq};
    }
    if (Holding* holding = books_.holdings.cached({event.market, event.account})) {
      recordTrade(*holding, event);
    }
  }
}

Commit Store::commit() {
  Commit commit{std::exchange(books_.journal, {})};
  std::set<Id> relisted;
  for (const Event& event : commit.events) {
    rows::append(*connection_, event);
    rows::indexByQuestion(*connection_, event);
    rows::setWebhook(*connection_, event);
    rows::indexByFollowed(*connection_, event);
    if (event.is<MarketOpened, MarketEdited, IndicatorAdded, MarketUnlisted>())
      relisted.insert(event.market);
    if (changesDeadlines(event)) nextDeadline_.reset();
  }
  for (const Id market : relisted) rows::saveListing(*connection_, books_, market);
  books_.eachTable([&](auto& table) {
    table.drainChanges([&]<typename Record>(const Record& record) {
      rows::save(*connection_, record);
      if constexpr (std::is_same_v<Record, Market>) {
        commit.markets.push_back(std::make_shared<const Market>(record));
      }
    });
  });
  for (const Event& event : commit.events) rows::announce(*connection_, books_, event);
  connection_->commit();

  if (watch_ != nullptr && !commit.events.empty()) watch_->notice(commit.events.back());
  for (const Event& event : commit.events) {
    if (event.after) states_.add(event);
    if (event.is<MarketOpened>()) marketWeight_ += kMarketWeightMin + event.after->size();
  }
  books_.eachTable([](auto& table) { table.trim(kCachedRecordsMax); });
  if (marketWeight_ > kCachedMarketWeightMax) {
    books_.markets.trim(0);
    marketWeight_ = 0;
  }
  return commit;
}

void Store::abandon() noexcept {
  forgetAll();
  books_.journal.clear();
  // Whatever the log then holds, begin() takes it as it is.
  books_.lastSeq = Seq::max();
  if (!connection_) return;
  connection_->rollback();
  if (connection_->isBroken()) connection_.reset();
}

void Store::forgetAll() {
  books_.eachTable([](auto& table) { table.trim(0); });
  nextDeadline_.reset();
}

Time Store::nextDeadline() {
  if (!nextDeadline_) nextDeadline_ = earliestDeadline(*connection_);
  return *nextDeadline_;
}

std::vector<Id> Store::idsDue(std::string_view table, Time now, std::int64_t limit) {
  return selectIds(
      *connection_,
      fmt::format(
          "SELECT id FROM {} WHERE due_at > 0 AND due_at <= $1 ORDER BY due_at, id LIMIT $2",
          table),
      {now, limit});
}

std::optional<PastRequest> Store::recall(Id actor, std::string_view key, Time now) {
  return selectOne<PastRequest>(
      *connection_,
      "SELECT record FROM requests WHERE actor = $1 AND name = $2 AND expires_at > $3",
      {actor, sql::Bytes{key}, now});
}

void Store::remember(Id actor, std::string_view key, const PastRequest& request, Time now) {
  connection_->run(
      "INSERT INTO requests VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (actor, name) DO UPDATE SET expires_at = $3, record = $4",
      {actor, sql::Bytes{key}, now + kIdempotencyMs, sql::Bytes{encode(request)}});
}

void Store::probe(std::size_t bytes) {
  // Random, or PostgreSQL would compress it to nothing.
  std::minstd_rand random(books_.lastSeq.value());
  std::string filler(bytes, 0);
  for (char& byte : filler) byte = static_cast<char>(random());
  // No request has an empty key.
  const sql::Bytes key;
  connection_->run("INSERT INTO requests VALUES ($1, $2, 0, $3)",
                   {kOperator, key, sql::Bytes{filler}});
  connection_->run("DELETE FROM requests WHERE actor = $1 AND name = $2", {kOperator, key});
}

void Store::forgetRequests(Time now) {
  const Time oldest(connection_->integer("SELECT min(expires_at) FROM requests"));
  if (oldest == 0 || oldest > now) return;
  connection_->run("DELETE FROM requests WHERE expires_at <= $1",
                   {std::min(now, oldest + kForgottenSpanMs)});
}

}  // namespace lavex
