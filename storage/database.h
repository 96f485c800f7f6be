#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/log_watch.h"
#include "storage/queries.h"
#include "storage/sql/connection.h"
#include "storage/sql/file_lock.h"
#include "storage/state_cache.h"

namespace lavex {

// One exchange's SQLite file or PostgreSQL database, and a pool of connections to it. Thread-safe.
class Database {
 public:
  enum class Role : std::uint8_t {
    // Creates and migrates it, and takes a SQLite file for itself.
    server,
    // Creates and migrates it.
    founder,
    // Needs it to exist, and migrates it.
    visitor,
    // Needs it to exist at this program's schema version, and only reads.
    auditor,
  };

  // Throws a message for the operator if it cannot be used so.
  Database(std::string location, Role role);

  // Whether several servers can run on it.
  bool isShared() const { return sql::isPostgresUrl(location_); }
  StateCache& states() { return states_; }
  // Null for SQLite, which has no standby to fall back to.
  LogWatch* logWatch() { return isShared() ? &logWatch_ : nullptr; }
  std::unique_ptr<sql::Connection> connect() const;

  // Runs `work` on one moment of the database. Long jobs must leave gaps between their reads:
  // SQLite restarts its log only while nobody reads it, and cutting back a long log stalls the
  // writer.
  void read(const std::function<void(Queries&)>& work);

  // Waits for the turn, among all servers, to write to a market or to call an account's webhook.
  // It is kept as long as the result, and at most 30 seconds. For a market this only saves work: a
  // commit checks the market's version in any case.
  std::shared_ptr<void> takeTurn(Id subject);

 private:
  void prepareFile();
  std::unique_ptr<sql::Connection> borrow();
  void giveBack(std::unique_ptr<sql::Connection> connection);

  std::string location_;
  Role role_;
  std::optional<sql::FileLock> serving_;
  // For a file in a read-only place, which is read without locks: when it was last changed.
  std::optional<std::filesystem::file_time_type> immutableSince_;
  LogWatch logWatch_;
  StateCache states_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<sql::Connection>> idle_;
};

}  // namespace lavex
