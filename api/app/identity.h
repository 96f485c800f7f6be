#pragma once

#include <string>
#include <string_view>

#include "api/service/service.h"

namespace lavex::api {

// Who is calling.
struct Identity {
  // Null if nobody is signed in.
  CallerPtr caller;
  // The key or session token that was sent.
  std::string_view secret;
  // The account that the call acts as, or 0. With a service key it may be a user of the caller's.
  Id actor = 0;
  // What it may see. Every market, read and write that the call reaches keeps to this.
  Viewer viewer;
  // Whether the actor is, or the platform that acts for it.
  bool isSuspended = false;
  // Whose limits it counts against: an account's id, or else an address.
  std::string payer;

  // Whether it is a service key that acts for its own account, and not for one of its users.
  bool isPlatform() const {
    return caller && caller->credential.terms.scope == Scope::service &&
           actor == caller->account.id;
  }
};

}  // namespace lavex::api
