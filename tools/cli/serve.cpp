#include "api/app/serve.h"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <cmath>
#include <cstdio>

#include "api/log/log.h"
#include "api/service/service.h"
#include "tools/cli/client/examples.h"
#include "tools/cli/command.h"

namespace lavex::cli {
namespace {

constexpr double kYearSeconds = 366 * 24 * 60 * 60;

class Serve {
 public:
  Flags flags() {
    return {
        {"--db", &database_, "A SQLite file, which is made if absent, or a postgres:// URL", false,
         "LAVEX_DB", "FILE_OR_URL"},
        {"--host", &server_.host, "The IP address to listen on", false, "", "ADDRESS"},
        {"--port", &port_, "The port to listen on; 0 takes any free one"},
        {"--grant", &grantCredits_, "What a new account gets", false, "", "CREDITS"},
        {"--grace", &graceSeconds_, "How long a resolution can be corrected", false, "", "SECONDS"},
        {"--dispute-hold", &disputeHoldSeconds_,
         "How much longer a disputed one waits for a ruling", false, "", "SECONDS"},
        {"--text-quota", &textQuotaMegabytes_, "The text that an account can store in each 30 days",
         false, "", "MEGABYTES"},
        {"--examples", &examples_, "Open the example markets, unless they are there already"},
        {"--guests", &settings_.guests, "Offer one-click guest accounts"},
        {"--invitations", &settings_.invitationRequired,
         "Require an admin's invitation to sign up"},
        {"--members-only", &settings_.membersOnly,
         "Show nothing without an account, and require invitations"},
        {"--oidc-issuer", &settings_.oidc.issuer, "An OpenID Connect provider to sign in through",
         false, "", "URL"},
        {"--oidc-client-id", &settings_.oidc.clientId, "This server's id at that provider", false,
         "", "ID"},
        {"--oidc-client-secret", &settings_.oidc.clientSecret, "Its secret there, if it has one",
         false, "LAVEX_OIDC_CLIENT_SECRET", "SECRET"},
        {"--oidc-name", &settings_.oidc.name, "What the sign-in button calls the provider", false,
         "", "NAME"},
        {"--oidc-admits-all", &settings_.oidc.admitsAll,
         "Let all the provider's users sign up without an invitation"},
        {"--no-rate-limit", &unlimited_, "Lift the limits per account and address, for load tests"},
        {"--compute-limit", &settings_.computeSecondsPerMinute,
         "Processor time a minute for one account or address", false, "", "SECONDS"},
        {"--trusted-proxy", &server_.trustedProxies,
         "Believe this proxy's X-Forwarded-For and -Proto", false, "", "ADDRESS[/BITS]"},
        {"--max-connections", &connections_, "The most connections at once"},
        {"--timeout", &timeoutSeconds_, "How long a client may take over a request", false, "",
         "SECONDS"},
        {"--manifold-url", &settings_.manifoldUrl, "Manifold's API, to mirror questions from",
         false, "", "URL"},
        {"--manifold-poll", &settings_.manifoldPollSeconds, "The pause between looks at Manifold",
         false, "", "SECONDS"},
        {"--log-requests", &settings_.logRequests, "Log a line for every request"},
        {"--quiet", &quiet_, "Log only errors"},
        {"--web-dir", &settings_.webFolder, "Serve the web app from here, while developing it",
         false, "", "FOLDER"},
    };
  }

  void run() {
    applyFlags();
    if (quiet_) quietenLog();
    // Huge pages would add a fifth to the memory of its many threads, and barely make it quicker.
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    // Bound first, so that a port in use is reported before the database is touched.
    http::Server server(server_);
    Service service(
        {.database = database_,
         .rules = {Money::fromCredits(grantCredits_, "--grant"), std::llround(1000 * graceSeconds_),
                   std::llround(1e6 * textQuotaMegabytes_),
                   std::llround(1000 * disputeHoldSeconds_)},
         .warn = [](const std::string& problem) {
           logError("serviceFault", {{"error", problem}});
         }});
    if (examples_) client::openExamples(service);
    api::serve(server, service, settings_, [&] {
      fmt::print("Lavex is listening on {}\n", server.url());
      std::fflush(stdout);
    });
  }

 private:
  void applyFlags() {
    requireBetween("--port", port_, 0, 65535);
    requireBetween("--grace", graceSeconds_, 0, kYearSeconds);
    requireBetween("--dispute-hold", disputeHoldSeconds_, 0, kYearSeconds);
    requireBetween("--text-quota", textQuotaMegabytes_, 0.001, 1e6);
    requireBetween("--max-connections", connections_, 1, 1e6);
    requireBetween("--compute-limit", settings_.computeSecondsPerMinute, 0.001, 1e6);
    requireBetween("--timeout", timeoutSeconds_, 1, 3600);
    requireBetween("--manifold-poll", settings_.manifoldPollSeconds, 0.01, kYearSeconds);
    if (settings_.membersOnly) settings_.invitationRequired = true;
    if (settings_.guests && settings_.invitationRequired) {
      refuseField(
          "--guests",
          "cannot be given with --invitations or --members-only, which guests would get around");
    }
    oidc::check(settings_.oidc);
    server_.port = port_;
    server_.limits.connections = connections_;
    server_.limits.timeout = std::chrono::seconds(timeoutSeconds_);
    if (unlimited_) server_.limits.connectionsPerNetwork = connections_;
    settings_.rateLimits = !unlimited_;
  }

  http::ServerOptions server_;
  api::Settings settings_;
  std::string database_ = "lavex.db";
  int port_ = server_.port;
  double grantCredits_ = Rules().signUpGrant.credits();
  double graceSeconds_ = static_cast<double>(Rules().gracePeriodMs) / 1000;
  double disputeHoldSeconds_ = static_cast<double>(Rules().disputeHoldMs) / 1000;
  double textQuotaMegabytes_ = static_cast<double>(Rules().textQuotaBytes) / 1e6;
  int connections_ = static_cast<int>(server_.limits.connections);
  int timeoutSeconds_ = static_cast<int>(server_.limits.timeout.count());
  bool examples_ = false;
  bool unlimited_ = false;
  bool quiet_ = false;
};

const Subcommand<Serve> kServe("serve", "Run an exchange");

}  // namespace
}  // namespace lavex::cli
