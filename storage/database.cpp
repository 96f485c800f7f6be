#include "storage/database.h"

#include <fmt/core.h>

#include <utility>

#include "storage/migrations.h"
#include "storage/sql/sqlite_file.h"

namespace lavex {
namespace {

bool createsDatabase(Database::Role role) {
  return role == Database::Role::server || role == Database::Role::founder;
}

}  // namespace

Database::Database(std::string location, Role role) : location_(std::move(location)), role_(role) {
  if (!isShared()) prepareFile();
  std::unique_ptr<sql::Connection> connection = connect();
  const std::int64_t version = schemaVersion(*connection, isShared());
  // A SQLite file has its tables before it has its name, so one without them has lost them.
  if (version == 0 && !(isShared() && createsDatabase(role))) {
    throw std::runtime_error("the database holds no exchange");
  }
  if (role != Role::auditor) {
    if (!isShared()) sql::stampSqliteFile(location_, *connection);
    migrate(*connection, isShared());
  } else if (version < std::ssize(migrationScripts())) {
    throw std::runtime_error(
        "the database is from an older Lavex: `lavex serve` brings it up to date");
  }
  giveBack(std::move(connection));
}

void Database::prepareFile() {
  sql::requireFilePath(location_);
  if (role_ == Role::server &&
      !serving_.emplace(location_, sql::FileLock::Purpose::serving).tryLock()) {
    throw std::runtime_error(fmt::format(
        "another server is running on {}: only PostgreSQL takes several at once", location_));
  }
  if (createsDatabase(role_)) {
    sql::FileLock creating(location_, sql::FileLock::Purpose::creating);
    creating.lock();
    if (!std::filesystem::exists(location_)) {
      sql::createSqliteFile(location_, [](sql::Connection& blank) { migrate(blank, false); });
    }
  }
  sql::requireSoundFiles(location_);
  if (role_ == Role::auditor && !sql::isWritable(location_) && !sql::hasWriteAheadLog(location_)) {
    immutableSince_ = std::filesystem::last_write_time(location_);
  }
}

std::unique_ptr<sql::Connection> Database::connect() const {
  if (isShared()) {
    return sql::connectPostgres(location_,
                                role_ == Role::auditor ? sql::Access::read : sql::Access::write);
  }
  return sql::connectSqlite(
      location_, immutableSince_ ? sql::SqliteMode::immutable : sql::SqliteMode::existing);
}

void Database::read(const std::function<void(Queries&)>& work) {
  std::unique_ptr<sql::Connection> connection = borrow();
  try {
    sql::Transaction transaction(*connection, sql::Access::read);
    if (isShared()) logWatch_.check(*connection);
    Queries queries(*connection, states_);
    work(queries);
    transaction.commit();
  } catch (...) {
    giveBack(std::move(connection));
    throw;
  }
  giveBack(std::move(connection));
  if (immutableSince_ && *immutableSince_ != std::filesystem::last_write_time(location_)) {
    throw std::runtime_error(fmt::format("{} changed while it was read: try again", location_));
  }
}

std::shared_ptr<void> Database::takeTurn(Id subject) {
  if (!isShared()) return nullptr;
  const auto unlock = [this](sql::Connection* holder) {
    holder->rollback();
    giveBack(std::unique_ptr<sql::Connection>(holder));
  };
  std::shared_ptr<sql::Connection> holder(borrow().release(), unlock);
  holder->run(sql::kBeginLocking);
  holder->query(sql::kTakeLock, {subject}, {});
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
