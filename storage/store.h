#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/exchange/books.h"
#include "storage/codec.h"
#include "storage/sql/connection.h"

namespace lavex {

class LogWatch;
class StateCache;

inline constexpr std::int64_t kIdempotencyMs = 24LL * 60 * 60 * 1000;

// What one transaction made durable.
struct Commit {
  std::vector<Event> events;
  // The markets that changed, as they now stand.
  std::vector<MarketPtr> markets;
};

// The one way to write to a database: begin(), apply events to books(), then commit() or
// abandon(). The books are a cache, and between those calls they are the whole exchange as it
// stands, whatever other processes have written. For one thread at a time.
class Store {
 public:
  using Connect = std::function<std::unique_ptr<sql::Connection>()>;

  Store(Connect connect, StateCache& states, LogWatch* watch = nullptr);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  void begin();
  Books& books() { return books_; }
  Commit commit();
  // After anything has thrown.
  void abandon() noexcept;

  // The earliest time at which a question, an order or a tournament is due, or 0. As of begin().
  Time nextDeadline();
  // The earliest that are due of "questions", "orders" or "tournaments". As of begin().
  std::vector<Id> idsDue(std::string_view table, Time now, std::int64_t limit);

  std::optional<PastRequest> recall(Id actor, std::string_view key, Time now);
  void remember(Id actor, std::string_view key, const PastRequest& request, Time now);
  // Deletes some of the oldest that have expired.
  void forgetRequests(Time now);

  // Gives the commit this much to write, and changes nothing.
  void probe(std::size_t bytes);

  // For rows that are no part of the books, in the same transaction.
  sql::Connection& connection() { return *connection_; }

 private:
  Seq open();
  void catchUp(Seq lastSeq);
  void forgetAll();

  Connect connect_;
  StateCache& states_;
  LogWatch* watch_;
  std::unique_ptr<sql::Connection> connection_;
  Books books_;
  std::optional<Time> nextDeadline_;
  // Of the markets that have entered `books_` since it last dropped them for their size.
  std::size_t marketWeight_ = 0;
};

// The earliest time at which a question, an order or a tournament is due, or 0.
Time earliestDeadline(sql::Connection& connection);

}  // namespace lavex
