#pragma once

#include <nlohmann/json_fwd.hpp>

#include "api/files/table.h"

namespace lavex::files {

// A new market's own fields, from the rows such as "#link,logit" above a market file's header.
nlohmann::json readMarketSettings(const Table& table);

}  // namespace lavex::files
