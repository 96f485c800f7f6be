#include "storage/copy.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "storage/database.h"
#include "storage/tables.h"

namespace lavex {
namespace {

Seq copyRows(Database& source, const std::string& location) {
  Database target(location, Database::Role::server);
  const std::unique_ptr<sql::Connection> into = target.connect();
  sql::Transaction transaction(*into, sql::Access::write);
  if (Queries(*into, target.states()).lastSeq() != 0) {
    throw std::runtime_error("the target already holds an exchange");
  }
  Seq events = 0;
  source.read([&](Queries& queries) {
    events = queries.lastSeq();
    for (const TableShape& table : tableShapes()) {
      const std::size_t width = table.columns.size();
      const std::string insert = fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name,
                                             columnList(table, width), placeholders(width));
      scanTable(queries.connection(), table, [&](const sql::Row& row) {
        const std::vector<sql::Value> values = valuesOf(row, width);
        into->run(insert, std::span(values));
      });
    }
  });
  transaction.commit();
  // Closing would do this too, but would not say if it failed.
  if (!target.isShared() && into->integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
    throw std::runtime_error("another program has the copy open");
  }
  return events;
}

void removeFiles(const std::string& path) {
  std::error_code ignored;
  for (const char* suffix : {"", "-wal", "-shm", "-lock"})
    std::filesystem::remove(path + suffix, ignored);
}

// Makes a rename durable.
void flushFolderOf(const std::string& path) {
  const int folder =
      ::open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  const int error = folder < 0 || ::fsync(folder) != 0 ? errno : 0;
  ::close(folder);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot flush the copy's folder");
}

}  // namespace

Seq backUp(const std::string& source, const std::string& target) {
  Database database(source, Database::Role::auditor);
  if (sql::isPostgresUrl(target)) return copyRows(database, target);
  // SQLite would apply a log that a deleted database left behind to the copy.
  for (const std::string& path : {target, target + "-wal"}) {
    if (std::filesystem::exists(path)) throw std::runtime_error(path + " exists already");
  }
  const std::string partial = fmt::format("{}.partial-{}", target, ::getpid());
  Seq events = 0;
  try {
    events = copyRows(database, partial);
    std::filesystem::rename(partial, target);
  } catch (...) {
    removeFiles(partial);
    throw;
  }
  removeFiles(partial);
  flushFolderOf(target);
  return events;
}

Seq moveExchange(const std::string& source, const std::string& target) {
  std::optional<sql::FileLock> serving;
  if (std::filesystem::exists(source) &&
      !serving.emplace(source, sql::FileLock::Purpose::serving).tryLock()) {
    throw std::runtime_error(fmt::format("a server is running on {}: stop it first", source));
  }
  return backUp(source, target);
}

}  // namespace lavex
