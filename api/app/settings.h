#pragma once

#include <string>

#include "api/oidc/options.h"

namespace lavex::api {

// What an operator chooses for the API.
struct Settings {
  bool rateLimits = true;
  // Of processor time, for each account or address.
  double computeSecondsPerMinute = 30;
  bool guests = false;
  bool invitationRequired = false;
  // Nothing is shown without an account.
  bool membersOnly = false;
  bool logRequests = false;
  // Serves the web app from this folder instead of from the binary.
  std::string webFolder;
  // Empty turns mirroring off.
  std::string manifoldUrl;
  double manifoldPollSeconds = 60;
  oidc::Options oidc;
};

}  // namespace lavex::api
