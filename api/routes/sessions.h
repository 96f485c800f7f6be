#pragma once

#include <string>
#include <string_view>

#include "api/routes/secret_writes.h"

// What signing up shares with signing in.
namespace lavex::api {

Secret makeSession(const Call& call, std::string_view seed);
// Executes the command that issues the session `token`, and answers with its account.
Reply startSession(Call& call, const Request& write, const std::string& token);
// An empty token clears it.
void setSessionCookie(const Call& call, http::Response& response, std::string_view token);

}  // namespace lavex::api
