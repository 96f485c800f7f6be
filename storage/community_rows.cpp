#include "storage/community_rows.h"

#include <fmt/core.h>

#include "engine/exchange/notifications.h"
#include "storage/rows.h"

namespace lavex::rows {
namespace {

// The accounts that follow the market $1 or its topics. One can be there several times.
constexpr std::string_view kFollowersSql =
    "(SELECT account FROM market_follows WHERE market = $1 UNION ALL"
    " SELECT account FROM market_topics JOIN topic_follows USING (topic) WHERE market = $1) AS "
    "followers";

void notify(sql::Connection& connection, Books& books, const Event& event, Addressing to) {
  const auto kind = static_cast<std::int64_t>(to.kind);
  if (to.account == kFollowers) {
    return connection.run(
        fmt::format("INSERT INTO notifications SELECT DISTINCT account, $2, $3, $4 FROM {}",
                    kFollowersSql),
        {event.market, event.seq, kind, event.visibility});
  }
  if (to.account != 0) {
    return connection.run("INSERT INTO notifications VALUES ($1, $2, $3, $4)",
                          {to.account, event.seq, kind, event.visibility});
  }
  connection.run(
      "INSERT INTO notifications SELECT account, $1, $2, $3 FROM holdings"
      " WHERE market = $4 AND trades > 0 AND account <> $5",
      {event.seq, kind, event.visibility, event.market, event.actor});
  for (const Order& order : books.markets.at(event.market).orders) {
    if (order.account == event.actor) continue;
    connection.run("INSERT INTO notifications VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                   {order.account, event.seq, kind, event.visibility});
  }
}

}  // namespace

std::optional<Tournament> tournament(sql::Connection& connection, Id id) {
  std::optional<Tournament> found;
  connection.query("SELECT record, secret FROM tournaments WHERE id = $1", {id},
                   [&](const sql::Row& row) {
                     found = decodeStored<Tournament>(row.bytes(0));
                     found->invitation = row.bytes(1);
                   });
  return found;
}

void save(sql::Connection& connection, const Tournament& tournament) {
  connection.run(
      "INSERT INTO tournaments VALUES ($1, $2, $3, $4, $5)"
      " ON CONFLICT (id) DO UPDATE SET due_at = $3, record = $4, secret = $5",
      {tournament.id, tournament.visibility(), tournament.dueAt(), sql::Bytes{encode(tournament)},
       sql::Bytes{tournament.invitation}});
}

std::optional<Member> member(sql::Connection& connection, Id tournament, Id account) {
  return selectOne<Member>(connection,
                           "SELECT record FROM members WHERE tournament = $1 AND account = $2",
                           {tournament, account});
}

void save(sql::Connection& connection, const Member& member) {
  connection.run(
      "INSERT INTO members VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (tournament, account) DO UPDATE SET removed = $3, record = $4",
      {member.tournament, member.account, std::int64_t{member.removed},
       sql::Bytes{encode(member)}});
}

std::optional<Comment> comment(sql::Connection& connection, Id id) {
  return selectOne<Comment>(connection, "SELECT record FROM comments WHERE id = $1", {id});
}

void save(sql::Connection& connection, const Comment& comment) {
  connection.run(
      "INSERT INTO comments VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET record = $4",
      {comment.id, comment.market, comment.thread, sql::Bytes{encode(comment)}});
}

void indexByFollowed(sql::Connection& connection, const Event& event) {
  const auto* change = event.as<FollowChanged>();
  if (change == nullptr) return;
  const bool isMarket = change->market != 0;
  const std::string_view kind = isMarket ? "market" : "topic";
  connection.run(
      change->stops ? fmt::format("DELETE FROM {0}_follows WHERE {0} = $1 AND account = $2", kind)
                    : fmt::format("INSERT INTO {}_follows VALUES ($1, $2)", kind),
      {isMarket ? sql::Value(change->market) : sql::Value(change->topic), event.account});
}

bool hasFollowers(sql::Connection& connection, Id market) {
  return connection.integer(fmt::format("SELECT account FROM {} LIMIT 1", kFollowersSql),
                            {market}) != 0;
}

void announce(sql::Connection& connection, Books& books, const Event& event) {
  if (!adminActionOf(event).empty())
    connection.run("INSERT INTO admin_log VALUES ($1)", {event.seq});
  for (const Addressing& to : addressingsOf(books, event)) notify(connection, books, event, to);
}

}  // namespace lavex::rows
