#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "api/app/task.h"
#include "api/http/message.h"

namespace lavex::api {

class Call;

// What a handler returns. It refuses by throwing a Refusal.
using Reply = Task<http::Response>;

enum class Access : std::uint8_t {
  // Credentials are not even looked at, and nothing is rate-limited.
  probe,
  // The same for a page of the web app, whose query is its own business.
  page,
  // Anyone, even on a members-only server.
  outsider,
  // Anyone, but on a members-only server the same as `reader`.
  anyone,
  // Signed in, with any scope.
  reader,
  // Signed in, and not with a read-only key.
  trader,
  admin,
};

struct Route {
  std::string_view method;
  // A segment in braces matches any one segment.
  std::string path;
  Access access = Access::admin;
  std::function<Reply(Call&)> handler;
  // The query parameters that it takes.
  std::vector<std::string_view> parameters;

  // Whether any site's scripts may call it without credentials, with which it changes nothing.
  bool allowsAnyOrigin() const {
    return access == Access::anyone || (access == Access::outsider && method == "GET");
  }
  std::string name() const { return std::string(method) + ' ' + path; }
};

using Routes = std::vector<Route>;

// One table per file in routes/.
Routes serverRoutes();
Routes signUpRoutes();
Routes sessionRoutes();
Routes accountRoutes();
Routes marketRoutes();
Routes linkRoutes();
Routes proposalRoutes();
Routes questionRoutes();
Routes tradingRoutes();
Routes positionRoutes();
Routes analysisRoutes();
Routes orderRoutes();
Routes exportRoutes();
Routes manifoldRoutes();
Routes calcRoutes();
Routes historyRoutes();
Routes leaderboardRoutes();
Routes profileRoutes();
Routes tournamentRoutes();
Routes commentRoutes();
Routes disputeRoutes();
Routes followRoutes();
Routes notificationRoutes();
Routes administrationRoutes();
Routes passwordRoutes();
Routes webhookRoutes();
Routes pageRoutes();
Routes oidcRoutes();
Routes deletionRoutes();

}  // namespace lavex::api
