#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "engine/core/tagged_integer.h"

// The little that storage needs of a database. Statements are written once for both, with
// parameters $1, $2 and so on, and are prepared on first use.
namespace lavex::sql {

// The database failed or cannot be reached. The transaction is lost, and may be tried again.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Bytes {
  std::string_view bytes;
  bool operator==(const Bytes&) const = default;
};

// An integer, text or bytes.
struct Value : std::variant<std::int64_t, std::string_view, Bytes> {
  using variant::variant;
  template <typename Tag>
  Value(TaggedInteger<Tag> number) : variant(number.value()) {}
};

// A statement's parameters, for the length of one call.
struct Values {
  Values() = default;
  Values(const std::initializer_list<Value>& list) : values(list.begin(), list.size()) {}
  Values(std::span<const Value> list) : values(list) {}
  std::span<const Value> values;
};

// Valid during one callback. NULL reads as 0.
class Row {
 public:
  virtual int columns() const = 0;
  virtual Value value(int column) const = 0;

  std::int64_t integer(int column) const;
  std::string_view bytes(int column) const;

 protected:
  ~Row() = default;
};

using RowVisitor = std::function<void(const Row&)>;

enum class Access : std::uint8_t {
  // Sees one moment of the database.
  read,
  // One at a time across all processes, and sees all that came before.
  write,
};

// For one thread at a time.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual void begin(Access access) = 0;
  // Durable when it returns. If it throws, the transaction may or may not have happened.
  virtual void commit() = 0;
  virtual void rollback() noexcept = 0;
  virtual bool isBroken() const = 0;

  // A statement that returns nothing. Its failure may only show in a later call.
  virtual void run(std::string_view statement, Values values = {}) = 0;
  // `visit` must not use the connection.
  virtual void query(std::string_view statement, Values values, const RowVisitor& visit) = 0;
  // Any number of statements, with SQLite's type names.
  virtual void define(std::string_view script) = 0;

  // The first column of the last row, or 0.
  std::int64_t integer(std::string_view statement, Values values = {});
};

// Rolls back unless it was committed.
class Transaction {
 public:
  Transaction(Connection& connection, Access access) : connection_(connection) {
    connection.begin(access);
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    if (!isCommitted_) connection_.rollback();
  }

  void commit() {
    connection_.commit();
    isCommitted_ = true;
  }

 private:
  Connection& connection_;
  bool isCommitted_ = false;
};

// Lets a map of prepared statements be searched by a view of their text.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

std::string replaced(std::string text, std::string_view from, std::string_view to);

// A PostgreSQL transaction that holds the lock $1. A server that hangs loses it after 30 seconds.
inline constexpr std::string_view kBeginLocking = "BEGIN ISOLATION LEVEL READ COMMITTED";
inline constexpr std::string_view kTakeLock =
    "SELECT set_config('idle_in_transaction_session_timeout', '30s', true), "
    "pg_advisory_xact_lock($1)";

bool isPostgresUrl(std::string_view location);
// Of the URL's hosts, one for `Access::write` is never a standby.
std::unique_ptr<Connection> connectPostgres(const std::string& url, Access access = Access::write);

enum class SqliteMode : std::uint8_t {
  create,
  existing,
  // Leaves the file and its write-ahead log as they are, even on closing.
  readOnly,
  // Reads the file alone, with no locks and no other files, so nothing may change it meanwhile.
  immutable,
};
// An empty path gives a private file that goes with the connection.
std::unique_ptr<Connection> connectSqlite(const std::string& path,
                                          SqliteMode mode = SqliteMode::create);
// As the file itself has it. This neither reads nor changes the write-ahead log.
std::int32_t userVersionInHeader(const std::string& path);

}  // namespace lavex::sql
