#include "storage/database.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "storage/migrations.h"

namespace lavex {
namespace {

// It will hold password hashes. SQLite gives its other files the same permissions.
void createPrivately(const std::string& path) {
  namespace fs = std::filesystem;
  if (fs::exists(path) || !std::ofstream(path, std::ios::app)) return;
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace

Database::Database(std::string location, Role role) : location_(std::move(location)) {
  if (!isShared()) {
    if (location_.empty() || location_ == ":memory:" ||
        location_.find("://") != std::string::npos) {
      throw std::runtime_error("the database must be a file's path or a postgres:// URL");
    }
    if (role == Role::auditor && !std::filesystem::exists(location_)) {
      throw std::runtime_error(fmt::format("there is no database at {}", location_));
    }
    if (role == Role::server &&
        !serving_.emplace(location_, sql::FileLock::Purpose::serving).tryLock()) {
      throw std::runtime_error(fmt::format(
          "another server is running on {}: only PostgreSQL takes several at once", location_));
    }
    createPrivately(location_);
  }
  std::unique_ptr<sql::Connection> connection = connect();
  if (role != Role::auditor) {
    migrate(*connection, isShared());
  } else if (const auto version = schemaVersion(*connection, isShared()); version == 0) {
    throw std::runtime_error("the database holds no exchange");
  } else if (version < std::ssize(migrationScripts())) {
    throw std::runtime_error(
        "the database is from an older Lavex: `lavex serve` brings it up to date");
  }
  giveBack(std::move(connection));
}

std::unique_ptr<sql::Connection> Database::connect() const {
  return isShared() ? sql::connectPostgres(location_) : sql::connectSqlite(location_);
}

void Database::read(const std::function<void(Queries&)>& work) {
  std::unique_ptr<sql::Connection> connection = borrow();
  try {
    sql::Transaction transaction(*connection, sql::Access::read);
    Queries queries(*connection, states_);
    work(queries);
    transaction.commit();
  } catch (...) {
    giveBack(std::move(connection));
    throw;
  }
  giveBack(std::move(connection));
}

std::shared_ptr<void> Database::lockMarket(Id market) {
  if (!isShared()) return nullptr;
  const auto unlock = [this](sql::Connection* holder) {
    holder->rollback();
    giveBack(std::unique_ptr<sql::Connection>(holder));
  };
  std::shared_ptr<sql::Connection> holder(borrow().release(), unlock);
  holder->run(sql::kBeginLocking);
  holder->query(sql::kTakeLock, {market}, {});
  return holder;
}

std::unique_ptr<sql::Connection> Database::borrow() {
  {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) {
      std::unique_ptr<sql::Connection> connection = std::move(idle_.back());
      idle_.pop_back();
      return connection;
    }
  }
  return connect();
}

void Database::giveBack(std::unique_ptr<sql::Connection> connection) {
  const std::lock_guard lock(mutex_);
  if (connection->isBroken()) {
    // What broke one, such as a restart of PostgreSQL, has most likely broken the rest.
    idle_.clear();
  } else {
    idle_.push_back(std::move(connection));
  }
}

}  // namespace lavex
