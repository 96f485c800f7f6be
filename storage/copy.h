#pragma once

#include <string>

#include "engine/exchange/records.h"

// A location is a SQLite file or a postgres:// URL. Both calls return the number of events copied,
// and throw a message for the operator. A copy that fails leaves no part of an exchange behind.
namespace lavex {

// Copies one moment of an exchange, which may be running, to a new file or an empty database.
Seq backUp(const std::string& source, const std::string& target);

// The same, but refuses while a server has the source's file: its later writes would be lost.
Seq moveExchange(const std::string& source, const std::string& target);

}  // namespace lavex
