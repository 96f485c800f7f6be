#pragma once

#include <string>
#include <string_view>

#include "api/routes/secret_writes.h"

// What the ways of signing up and in share.
namespace lavex::api {

Secret makeSession(const Call& call, std::string_view seed);
// Executes the command that issues the session `token`, and answers with its account.
Reply startSession(Call& call, const Request& write, const std::string& token);
// Scripts cannot read it. An empty value clears it.
void setCookie(const Call& call, http::Response& response, std::string_view name,
               std::string_view value, std::int64_t lifeSeconds);
void setSessionCookie(const Call& call, http::Response& response, std::string_view token);

}  // namespace lavex::api
