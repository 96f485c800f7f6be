#include "storage/copy.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "storage/database.h"
#include "storage/migrations.h"
#include "storage/sql/sqlite_file.h"
#include "storage/tables.h"

namespace lavex {
namespace {

Seq copyRows(Database& source, sql::Connection& target, bool isPostgres) {
  migrate(target, isPostgres);
  sql::Transaction transaction(target, sql::Access::write);
  if (target.integer("SELECT max(seq) FROM events") != 0) {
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
        target.run(insert, std::span(values));
      });
    }
  });
  transaction.commit();
  return events;
}

}  // namespace

Seq backUp(const std::string& source, const std::string& target) {
  Database database(source, Database::Role::auditor);
  if (sql::isPostgresUrl(target)) return copyRows(database, *sql::connectPostgres(target), true);
  sql::requireFilePath(target);
  Seq events = 0;
  sql::createSqliteFile(target,
                        [&](sql::Connection& copy) { events = copyRows(database, copy, false); });
  return events;
}

Seq moveExchange(const std::string& source, const std::string& target) {
  std::optional<sql::FileLock> serving;
  if (!sql::isPostgresUrl(source) && std::filesystem::exists(source)) {
    // Where the lock cannot be taken, a write-ahead log is the sign of a server.
    const bool isServed = sql::isWritable(source)
                              ? !serving.emplace(source, sql::FileLock::Purpose::serving).tryLock()
                              : sql::hasWriteAheadLog(source);
    if (isServed) {
      throw std::runtime_error(fmt::format("a server is running on {}: stop it first", source));
    }
  }
  return backUp(source, target);
}

}  // namespace lavex
