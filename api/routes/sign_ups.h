#pragma once

#include <string>

#include "api/app/call.h"

// Who may open an account.
namespace lavex::api {

// Whether someone without an account can open one with this tournament's link.
bool admitsByLink(const Call& call, Queries& queries, const Tournament& tournament);

// Refuses a sign-up that lacks an invitation or is past a limit. Gives the admin's invitation that
// it uses up, or 0 if it needs none.
Task<Id> admitSignUp(Call& call, const std::string& invitation);

}  // namespace lavex::api
