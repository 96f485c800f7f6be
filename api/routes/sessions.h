#pragma once

#include <string>
#include <string_view>

#include "api/routes/secret_writes.h"

// What signing up shares with signing in.
namespace lavex::api {

Secret makeSession(const Call& call, std::string_view seed);
// An empty token clears it.
void setSessionCookie(Call& call, std::string_view token);
// Executes the command that issues the session `token`, and answers with its account.
void startSession(Call& call, Request write, const std::string& token);

}  // namespace lavex::api
