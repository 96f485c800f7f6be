#pragma once

#include <cstdint>

#include "storage/sql/connection.h"

namespace lavex {

// The part of the migration to `version` that SQL cannot do. It leaves the rows as a replay of the
// log would write them.
void upgradeRecords(sql::Connection& connection, std::int64_t version);

}  // namespace lavex
