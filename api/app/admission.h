#pragma once

#include <string_view>

#include "api/app/call.h"

// Who may do what.
namespace lavex::api {

inline constexpr std::string_view kSessionCookie = "lavex_session";

// Fills in `call.identity`, from a key or a session's cookie.
Task<Nothing> identify(Call& call);
// Refuses a caller who lacks `access`.
void require(const Call& call, Access access);

}  // namespace lavex::api
