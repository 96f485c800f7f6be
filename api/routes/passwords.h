#pragma once

#include <string>

#include "api/app/call.h"

namespace lavex::api {

std::string readCurrentPassword(const json::Value& body);

// The caller's account, for a change that a leaked key must not be able to make. It takes the
// `current` password. An account that has none needs a session, or its platform's service key.
Task<Account> confirmedAccount(Call& call, const std::string& current);

}  // namespace lavex::api
