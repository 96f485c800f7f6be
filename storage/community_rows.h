#pragma once

#include <optional>

#include "engine/exchange/books.h"
#include "storage/sql/connection.h"

// As rows.h, for the tables of tournaments, comments, follows, notifications and the admins' log.
namespace lavex::rows {

std::optional<Tournament> tournament(sql::Connection& connection, Id id);
std::optional<Member> member(sql::Connection& connection, Id tournament, Id account);
std::optional<Comment> comment(sql::Connection& connection, Id id);

void save(sql::Connection& connection, const Tournament& tournament);
void save(sql::Connection& connection, const Member& member);
void save(sql::Connection& connection, const Comment& comment);
// Does nothing but for a FollowChanged.
void indexByFollowed(sql::Connection& connection, const Event& event);
// Whether anyone follows the market, or one of its topics.
bool hasFollowers(sql::Connection& connection, Id market);
// Notifies those whom the event concerns, and logs an admin's action. The holdings must be saved.
void announce(sql::Connection& connection, Books& books, const Event& event);

}  // namespace lavex::rows
