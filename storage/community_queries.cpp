#include <fmt/core.h>

#include "engine/exchange/command_context.h"
#include "storage/community_rows.h"
#include "storage/paging.h"
#include "storage/queries.h"
#include "storage/rows.h"
#include "storage/visibility.h"

// Queries of tournaments, comments, notifications and the admins' log.
namespace lavex {
namespace {

// A test of the column `account`, given the reader's id as the first parameter.
std::string isAddresseeSql(const Viewer& viewer) {
  return viewer.seesAll() ? fmt::format("account IN ($1, {})", kAdmins) : "account = $1";
}

}  // namespace

Tournament Queries::tournament(Id id) {
  std::optional<Tournament> stored = rows::tournament(*connection_, id);
  if (!stored || !viewer_.sees(stored->visibility())) refuseMissing("tournament", id);
  return std::move(*stored);
}

std::optional<Tournament> Queries::invitedTo(std::string_view invitation) {
  return rows::tournament(*connection_,
                          Id(connection_->integer("SELECT id FROM tournaments WHERE secret = $1",
                                                  {sql::Bytes{invitation}})));
}

Page<Tournament> Queries::tournaments(PageRequest page) {
  return pageOf(selectAll<Tournament>(*connection_,
                                      fmt::format("SELECT record FROM tournaments WHERE id <= $1"
                                                  " AND {} ORDER BY id DESC LIMIT $3",
                                                  isSeenSql(2)),
                                      {topOf(page), visibilitiesOf(viewer_), rowsFor(page)}),
                page, &Tournament::id);
}

bool Queries::isSettled(const Tournament& tournament) {
  return connection_->integer(
             "SELECT count(*) FROM listings JOIN score_sheets ON market = id"
             " WHERE listings.currency > 0 AND listings.currency = $1 AND settled = 1",
             {tournament.id}) == std::ssize(tournament.markets);
}

bool Queries::isMember(Id tournament, Id account) {
  const std::optional<Member> member = rows::member(*connection_, tournament, account);
  return member && !member->removed &&
         viewer_.sees(rows::tournament(*connection_, tournament)->visibility());
}

Page<Member> Queries::members(Id tournament, PageRequest page) {
  return pageOf(selectAll<Member>(connectionFor(tournament),
                                  "SELECT record FROM members WHERE tournament = $1 AND removed = 0"
                                  " AND account >= $2 ORDER BY account LIMIT $3",
                                  {tournament, page.cursor, rowsFor(page)}),
                page, &Member::account);
}

std::vector<Id> Queries::removedMembers(Id tournament) {
  return selectIds(
      connectionFor(tournament),
      "SELECT account FROM members WHERE tournament = $1 AND removed = 1 ORDER BY account",
      {tournament});
}

Comment Queries::comment(Id id) {
  std::optional<Comment> stored = rows::comment(*connection_, id);
  if (!stored || !seesMarket(stored->market)) refuseMissing("comment", id);
  return std::move(*stored);
}

Page<Comment> Queries::comments(Id market, PageRequest page) {
  requireMarket(market);
  const std::int64_t count = rowsFor(page);
  Id thread = Id::max();
  if (page.cursor != 0) {
    const std::optional<Comment> first = rows::comment(*connection_, Id(page.cursor));
    if (!first || first->market != market) refuseCursor();
    thread = first->thread;
  }
  return pageOf(
      selectAll<Comment>(*connection_,
                         "SELECT record FROM comments WHERE market = $1 AND thread <= $2"
                         " AND (thread < $2 OR id >= $3) ORDER BY thread DESC, id LIMIT $4",
                         {market, thread, page.cursor, count}),
      page, &Comment::id);
}

Page<Notification> Queries::notifications(Id account, PageRequest page) {
  std::vector<Notification> listed;
  connection_->query(fmt::format("SELECT kind, payload FROM notifications JOIN events USING (seq)"
                                 " WHERE {} AND seq <= $2 AND {} ORDER BY seq DESC LIMIT $4",
                                 isAddresseeSql(viewer_), isSeenSql(3)),
                     {account, topOf(page), visibilitiesOf(viewer_), rowsFor(page)},
                     [&](const sql::Row& row) {
                       listed.push_back({static_cast<NotificationKind>(row.integer(0)),
                                         decodeStored<Event>(row.bytes(1))});
                     });
  return pageOf(std::move(listed), page, [](const Notification& one) { return one.event.seq; });
}

std::int64_t Queries::unreadNotifications(const Account& account) {
  return connection_->integer(
      fmt::format("SELECT count(*) FROM (SELECT seq FROM notifications WHERE {}"
                  " AND seq > $2 AND {} LIMIT $4) AS unread",
                  isAddresseeSql(viewer_), isSeenSql(3)),
      {account.id, account.notificationsRead, visibilitiesOf(viewer_), kUnreadCountMax});
}

Page<Event> Queries::adminLog(PageRequest page) {
  return pageOf(selectAll<Event>(connection(),
                                 "SELECT payload FROM admin_log JOIN events USING (seq)"
                                 " WHERE seq <= $1 ORDER BY seq DESC LIMIT $2",
                                 {topOf(page), rowsFor(page)}),
                page, &Event::seq);
}

}  // namespace lavex
