#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "storage/sql/connection.h"

namespace lavex {

// The files of schema/migrations, in order. A database's version is how many it has had.
std::span<const std::string_view> migrationScripts();

// 0 for an empty database. Throws a message for the operator if it is newer than this program.
std::int64_t schemaVersion(sql::Connection& connection, bool isPostgres);

// Brings the schema up to date, in one transaction.
void migrate(sql::Connection& connection, bool isPostgres,
             std::span<const std::string_view> scripts = migrationScripts());

}  // namespace lavex
