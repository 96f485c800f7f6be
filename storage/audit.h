#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/exchange/records.h"

namespace lavex {

class Database;

// Where one currency's money is.
struct MoneySupply {
  Money granted;
  Money inWallets;
  Money inPots;
  // For standing orders.
  Money reserved;
};

struct Audit {
  Seq events = 0;
  std::int64_t accounts = 0;
  std::int64_t markets = 0;
  std::map<Id, MoneySupply> currencies;
  // Empty if all is well. Only the first few of a kind are listed.
  std::vector<std::string> faults;
};

// Checks one moment of an exchange, which may be running. It replays the whole log into a
// temporary file, compares every row and snapshot with that, and adds up the money. `progress`
// gets the events replayed and their total.
Audit audit(Database& database, const std::function<void(Seq, Seq)>& progress = {});

}  // namespace lavex
