#include "storage/migrations.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "storage/upgrades.h"

namespace lavex {
namespace {

constexpr auto kMigrationScripts = std::to_array<std::string_view>({
#include "migration_scripts.inc"
});

std::int64_t storedVersion(sql::Connection& connection, bool isPostgres, std::int64_t newestKnown) {
  const std::int64_t isOurs = connection.integer(
      isPostgres ? "SELECT count(to_regclass('lavex_schema'))"
                 : "SELECT count(*) FROM sqlite_schema WHERE name = 'lavex_schema'");
  if (isOurs == 0) {
    if (isPostgres || connection.integer("SELECT count(*) FROM sqlite_schema") == 0) return 0;
    throw std::runtime_error("the file is another program's SQLite database, not a Lavex exchange");
  }
  const std::int64_t version = connection.integer("SELECT max(version) FROM lavex_schema");
  if (version > newestKnown) {
    throw std::runtime_error(
        fmt::format("the database is from a newer Lavex: its schema version is {}, and this "
                    "program reads up to {}",
                    version, newestKnown));
  }
  return version;
}

}  // namespace

std::span<const std::string_view> migrationScripts() { return kMigrationScripts; }

std::int64_t schemaVersion(sql::Connection& connection, bool isPostgres) {
  return storedVersion(connection, isPostgres, std::ssize(kMigrationScripts));
}

void migrate(sql::Connection& connection, bool isPostgres,
             std::span<const std::string_view> scripts) {
  // Looks before it changes anything, even the journal mode of a file that is not ours.
  storedVersion(connection, isPostgres, std::ssize(scripts));
  if (!isPostgres) connection.define("PRAGMA journal_mode = WAL");
  sql::Transaction transaction(connection, sql::Access::write);
  // Creating it first also makes PostgreSQL notice one that another server has just created.
  connection.define("CREATE TABLE IF NOT EXISTS lavex_schema (version INTEGER PRIMARY KEY)");
  const std::int64_t version = storedVersion(connection, isPostgres, std::ssize(scripts));
  for (std::int64_t done = version; done < std::ssize(scripts); ++done) {
    connection.define(scripts[done]);
    upgradeRecords(connection, done + 1);
  }
  // Written even if it stays the same. That flushes any commit that a killed process wrote but
  // had not flushed, before it can be shown to anyone.
  connection.run("DELETE FROM lavex_schema");
  connection.run("INSERT INTO lavex_schema VALUES ($1)", {std::ssize(scripts)});
  transaction.commit();
}

}  // namespace lavex
