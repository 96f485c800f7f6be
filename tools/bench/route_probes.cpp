#include "tools/bench/route_probes.h"

namespace lavex::bench {
namespace {

constexpr std::string_view kProbeMarket =
    R"({"title":"Probe","liquidity":10,"indicators":[{"title":"A?","probability":0.4,"loading":0.6},)"
    R"({"title":"B?","probability":0.5,"loading":0.6},{"title":"C?","probability":0.6,"loading":0.6}]})";
constexpr std::string_view kProbeQuestion = R"({"title":"D?","probability":0.4,"loading":0.5})";
constexpr std::string_view kProbeTournament = R"({"title":"Probe","endsAt":4102444800000})";
// The server under test is its own webhook.
constexpr std::string_view kProbeWebhook = R"({"url":"$server/healthz"})";
constexpr std::string_view kProbeOrder = R"({"when":"below","threshold":-3,"budget":1})";
constexpr std::string_view kProbeDispute = R"({"reason":"It happened."})";
constexpr std::string_view kProbeSignIn = R"({"name":"visitor","password":"not a secret"})";
constexpr std::string_view kProbeSignUp = R"({"name":"probe $serial","password":"not a secret"})";
constexpr std::string_view kProbePurchase =
    R"({"move":{"kind":"buy","questionId":"$question","answer":"YES","amount":1}})";
constexpr std::string_view kProbeQuote =
    R"({"state":"$state","move":{"kind":"latent","mean":0.5,"sd":1}})";
constexpr std::string_view kProbePosition = R"({"state":"$movedState","records":["$record"]})";

}  // namespace

const std::vector<Probe>& listProbes() {
  static const std::vector<Probe> kProbes{
      {kMarketListRequest},
      {"GET /v1/markets?highlights=true&limit=24"},
      {"GET /v1/markets?status=open&sort=active"},
      {"GET /v1/markets?sort=active"},
      {"GET /v1/markets?sort=active&limit=25&cursor=$activeCursor"},
      {"GET /v1/markets?sort=volume"},
      {"GET /v1/markets?search=event"},
      {"GET /v1/markets?search=nowhere"},
      {"GET /v1/markets?creatorId=$regularId"},
      {"GET /v1/markets?tournamentId=$tournament"},
      {"GET /v1/markets/$market/bets"},
      {"GET /v1/markets/$market/bets?limit=5"},
      {"GET /v1/markets/$market/bets?limit=20"},
      {"GET /v1/markets/$market/bets?accountId=$regularId&limit=100"},
      {"GET /v1/markets/$market/comments"},
      {"GET /v1/markets/$market/history"},
      {"GET /v1/markets/$market/orders"},
      {"GET /v1/markets/$market/positions"},
      {"GET /v1/markets/$market/proposals"},
      {"GET /v1/markets/$market/sources"},
      {"GET /v1/questions"},
      {"GET /v1/questions?status=provisional"},
      {"GET /v1/questions?status=open&search=sign"},
      {"GET /v1/questions?status=open&search=nowhere"},
      {"GET /v1/questions/$question/versions"},
      {"GET /v1/questions/$question/disputes"},
      {"GET /v1/topics"},
      {"GET /v1/me/follows", "$regular"},
      {"GET /v1/me/positions", "$regular"},
      {"GET /v1/me/bets", "$regular"},
      {"GET /v1/me/ledger", "$regular"},
      {"GET /v1/me/ledger?tournamentId=$tournament", "$regular"},
      {"GET /v1/me/orders", "$regular"},
      {"GET /v1/me/keys", "$regular"},
      {"GET /v1/me/notifications", "$regular"},
      {"GET /v1/me/notifications?limit=1", "$regular"},
      {"GET /v1/accounts/$regularId/profile"},
      {"GET /v1/leaderboard", "$regular"},
      {"GET /v1/leaderboard?by=skill&minResolved=1", "$regular"},
      {"GET /v1/leaderboard?tournamentId=$tournament", "$regular"},
      {"GET /v1/tournaments", "$regular"},
      {"GET /v1/tournaments/$tournament/members", "$creator"},
      {"GET /v1/accounts", "$admin"},
      {"GET /v1/accounts?name=platform", "$admin"},
      {"GET /v1/admin-log", "$admin"},
  };
  return kProbes;
}

const std::vector<Probe>& otherProbes() {
  static const std::vector<Probe> kProbes{
      {"GET /"},
      {"GET /markets/$market"},
      {"GET /embed/markets/$market"},
      {"GET /healthz"},
      {"GET /metrics", "$admin"},
      {"GET /v1/server"},
      {"GET /v1/openapi.json"},
      {"GET /v1/reference"},
      {"GET /v1/stream"},
      {"GET /v1/session", "$regular"},
      {"GET /v1/me", "$regular"},
      {"GET /v1/me/bets/export", "$regular"},
      {"GET /v1/questions/$question"},
      {"GET /v1/tournaments/$tournament", "$regular"},
      {"GET /v1/markets/$market"},
      {"GET /v1/markets/$market/position", "$regular"},
      {"GET /v1/markets/$market/position/records", "$regular"},
      {"GET /v1/markets/$market/history?spread=true&limit=120"},
      {"GET /v1/markets/$market/history/export"},
      {"GET /v1/markets/$settledMarket/scores"},
      {"GET /v1/markets/$market/signal-to-noise"},
      {"GET /v1/markets/$market/watchlist"},
      {"POST /v1/markets/$market/futures", "", R"({"count":3})"},
      {"POST /v1/markets/$market/what-if", "", R"({"outcomes":[{"index":0,"outcome":"NO"}]})"},
      {"POST /v1/markets/$market/conditional", "", R"({"given":{"from":1}})"},
      {"POST /v1/markets/$market/total", "", R"({"threshold":2})"},
      {"POST /v1/markets/$market/headlines", "", "{}"},
      {"POST /v1/markets/$market/bets", "$visitor",
       R"({"move":{"kind":"latent","mean":0.5,"sd":1},"dryRun":true,"slip":true})", "a quote"},
      {"POST /v1/markets/$market/sell", "$regular", R"({"dryRun":true})", "a quote"},
      {"POST /v1/market-previews", "", kProbeMarket},
      {"POST /v1/market-files", "", "title,probability\nRain,62%\n"},
      {"POST /v1/market-links", "", R"({"marketIds":["$market","$otherMarket"]})"},
      {"POST /v1/tournament-previews", "", R"({"invitation":"$invitation"})"},
      {"POST /v1/manifold/indicators", "$visitor",
       R"({"saved":"{\"id\":\"a\",\"slug\":\"ferry\",\"url\":\"https://manifold.markets/a/ferry\",)"
       R"(\"creatorUsername\":\"a\",\"question\":\"Will the ferry run?\",\"isResolved\":false,)"
       R"(\"outcomeType\":\"BINARY\",\"mechanism\":\"cpmm-1\",\"probability\":0.2}"})"},

      {"POST /v1/calc/quote", "", kProbeQuote},
      {"POST /v1/calc/state", "", R"({"state":"$state"})"},
      {"POST /v1/calc/sell", "", kProbePosition},
      {"POST /v1/calc/position", "", kProbePosition},
      {"POST /v1/calc/payout", "",
       R"({"records":["$record"],"outcomes":["YES","NO","NO","NO","YES","YES","NO","YES"]})"},
      {"POST /v1/calc/signal-to-noise", "", R"({"state":"$state"})"},
      {"POST /v1/calc/watchlist", "", R"({"state":"$state"})"},
      {"POST /v1/calc/futures", "", R"({"state":"$state","count":3})"},
      {"POST /v1/calc/what-if", "",
       R"({"state":"$state","outcomes":[{"index":0,"outcome":"NO"}]})"},
      {"POST /v1/calc/conditional", "", R"({"state":"$state","given":{"from":1}})"},
      {"POST /v1/calc/total", "", R"({"state":"$state","threshold":2})"},

      {"POST /v1/markets/$market/bets", "$visitor", kProbePurchase},
      {"POST /v1/markets/$market/sell", "$visitor", "{}", "", "$purchase"},
      {"POST /v1/markets/$market/orders", "$visitor", kProbeOrder},
      {"DELETE /v1/orders/$newOrder", "$creator"},
      {"POST /v1/markets/$market/comments", "$visitor", R"({"text":"Hm."})"},
      {"DELETE /v1/comments/$newComment", "$visitor"},
      {"POST /v1/me/notifications/read", "$visitor", R"({"through":"$newComment"})"},

      {"POST /v1/markets", "$creator", kProbeMarket},
      {"PATCH /v1/markets/$market", "$creator", R"({"description":"Version $serial"})"},
      {"POST /v1/markets/$market/liquidity", "$creator", R"({"liquidity":1})"},
      {"POST /v1/markets/$newMarket/funding-request", "$creator", "{}"},
      {"POST /v1/markets/$newMarket/indicators", "$creator", kProbeQuestion},
      {"POST /v1/markets/$newMarket/proposals", "$visitor", kProbeQuestion},
      {"DELETE /v1/markets/$newMarket/proposals/$newProposal", "$creator"},
      {"POST /v1/markets/$newMarket/close", "$creator", "{}"},
      {"POST /v1/markets/$newMarket/cancel", "$admin", "{}"},
      {"POST /v1/questions", "$creator", R"({"title":"Rain?"})"},
      {"PATCH /v1/questions/$newQuestion", "$creator", R"({"criteria":"By the news."})"},
      {"POST /v1/questions/$newQuestion/close", "$creator", "{}"},
      {"POST /v1/questions/$newQuestion/resolve", "$creator", R"({"outcome":"NO"})"},
      {"POST /v1/questions/$answeredQuestion/withdraw", "$creator", "{}"},
      {"POST /v1/questions/$answeredQuestion/finalize", "$admin", "{}"},
      {"POST /v1/questions/$answeredQuestion/disputes", "$visitor", kProbeDispute, "", "$holding"},
      {"POST /v1/questions/$disputedQuestion/uphold", "$admin", "{}"},
      {"POST /v1/markets/$newMarket/unlist", "$admin", "{}"},
      {"POST /v1/markets/$newMarket/relist", "$admin", "{}"},
      {"POST /v1/me/follows", "$visitor", R"({"marketId":"$newMarket"})"},

      {"POST /v1/tournaments", "$creator", kProbeTournament},
      {"PATCH /v1/tournaments/$tournament", "$creator", R"({"description":"Version $serial"})"},
      {"POST /v1/tournaments/$newTournament/invitation", "$creator", "{}"},
      {"POST /v1/tournaments/$newTournament/end", "$creator", "{}"},
      {"POST /v1/memberships", "$visitor", R"({"invitation":"$newInvitation"})"},
      {"DELETE /v1/tournaments/$joinedTournament/members/$visitorId", "$creator"},

      {"POST /v1/accounts", "", kProbeSignUp},
      {"POST /v1/guests", "browser", "{}"},
      {"POST /v1/session", "browser", kProbeSignIn},
      {"DELETE /v1/session", "browser", "", "", "$session"},
      {"POST /v1/me/keys", "$visitor", "{}"},
      {"DELETE /v1/me/keys/$newKey", "$visitor"},
      {"POST /v1/me/password", "$newAccountKey",
       R"({"currentPassword":"not a secret","password":"still not a secret"})"},
      {"POST /v1/me/delete", "$newAccountKey", R"({"currentPassword":"not a secret"})"},
      {"DELETE /v1/me/oidc", "$visitor"},
      {"POST /v1/me/sign-out", "$newAccountKey", "{}"},
      {"POST /v1/password-resets", "", R"({"token":"$reset","password":"not a secret"})"},
      {"PATCH /v1/accounts/$visitorId", "$admin", R"({"suspended":false})"},
      {"POST /v1/accounts/$visitorId/grants", "$admin", R"({"amount":1})"},
      {"POST /v1/accounts/$visitorId/service-keys", "$admin", "{}"},
      {"POST /v1/accounts/$visitorId/password-resets", "$admin", "{}"},
      {"POST /v1/invitations", "$admin", "{}"},

      {"POST /v1/accounts/$platformUser/transfers", "$serviceKey",
       R"({"amount":1,"direction":"toUser"})"},
      {"POST /v1/accounts/$creatorId/webhook", "$admin", kProbeWebhook},
      {"GET /v1/accounts/$creatorId/webhook", "$admin", "", "", "$webhook"},
      {"DELETE /v1/accounts/$creatorId/webhook", "$admin", "", "", "$webhook"},
  };
  return kProbes;
}

const std::vector<Fixture>& fixtures() {
  static const std::vector<Fixture> kFixtures{
      {"activeCursor", {"GET /v1/markets?sort=active&limit=3"}, "/nextCursor"},
      {"state", {"GET /v1/markets/$market/position/records", "$creator"}, "/state"},
      {"movedState", {"POST /v1/calc/quote", "", kProbeQuote}, "/state"},
      {"record", {"POST /v1/calc/quote", "", kProbeQuote}, "/record"},
      {"purchase", {"POST /v1/markets/$market/bets", "$visitor", kProbePurchase}, "/version"},
      {"newOrder", {"POST /v1/markets/$market/orders", "$creator", kProbeOrder}},
      {"newComment", {"POST /v1/markets/$market/comments", "$visitor", R"({"text":"Hm."})"}},
      {"newMarket", {"POST /v1/markets", "$creator", kProbeMarket}},
      {"newProposal", {"POST /v1/markets/$newMarket/proposals", "$visitor", kProbeQuestion}},
      {"newQuestion", {"GET /v1/markets/$newMarket"}, "/indicators/0/questionId"},
      {"answeredQuestion",
       {"POST /v1/questions/$newQuestion/resolve", "$creator", R"({"outcome":"NO"})"}},
      {"holding",
       {"POST /v1/markets/$newMarket/bets", "$visitor",
        R"({"move":{"kind":"buy","questionId":"$newQuestion","answer":"YES","amount":1}})"},
       "/version"},
      {"disputedQuestion",
       {"POST /v1/questions/$answeredQuestion/disputes", "$visitor", kProbeDispute, "",
        "$holding"}},
      {"newTournament", {"POST /v1/tournaments", "$creator", kProbeTournament}},
      {"newInvitation", {"POST /v1/tournaments", "$creator", kProbeTournament}, "/invitation"},
      {"joinedTournament",
       {"POST /v1/memberships", "$visitor", R"({"invitation":"$newInvitation"})"}},
      {"session", {"POST /v1/session", "browser", kProbeSignIn}, ""},
      {"serviceKey", {"POST /v1/accounts/$visitorId/service-keys", "$admin", "{}"}, "/apiKey"},
      {"platformUser", {"POST /v1/accounts", "$serviceKey", R"({"name":"user $serial"})"}},
      {"webhook", {"POST /v1/accounts/$creatorId/webhook", "$admin", kProbeWebhook}, "/secret"},
      {"newKey", {"POST /v1/me/keys", "$visitor", "{}"}},
      {"newAccount", {"POST /v1/accounts", "", kProbeSignUp}},
      {"newAccountKey", {"POST /v1/accounts", "", kProbeSignUp}, "/apiKey"},
      {"reset", {"POST /v1/accounts/$newAccount/password-resets", "$admin", "{}"}, "/token"},
  };
  return kFixtures;
}

const std::vector<PageLoad>& pageLoads() {
  constexpr std::string_view kMarket = "GET /v1/markets/$market";
  constexpr std::string_view kPosition = "GET /v1/markets/$market/position";
  constexpr std::string_view kTournament = "GET /v1/tournaments/$tournament";
  static const std::vector<PageLoad> kPages{
      // This is all that the guide and the pages with only a form ask for.
      {"any",
       {"GET /", "GET /v1/server", "GET /v1/session", "GET /v1/me/notifications?limit=1",
        "GET /v1/stream"}},
      {"/", {"GET /v1/markets?highlights=true&limit=24", "GET /v1/topics"}},
      {"/markets/ID",
       {"GET /markets/$market", kMarket, kPosition, "GET /v1/markets/$market/bets?limit=5",
        "GET /v1/markets/$market/bets?accountId=$regularId&limit=100",
        "GET /v1/markets/$market/orders", "POST /v1/markets/$market/headlines"}},
      {"/markets/ID/if",
       {kMarket, kPosition, "POST /v1/markets/$market/conditional",
        "POST /v1/markets/$market/what-if"}},
      {"/markets/ID/insights",
       {kMarket, kPosition, "GET /v1/markets/$market/watchlist", "POST /v1/markets/$market/total",
        "POST /v1/markets/$market/futures", "GET /v1/markets/$market/signal-to-noise"}},
      {"/markets/ID/history",
       {kMarket, kPosition, "GET /v1/markets/$market/history?spread=true&limit=120",
        "GET /v1/markets/$market/bets?limit=20"}},
      {"/markets/ID/comments", {kMarket, kPosition, "GET /v1/markets/$market/comments"}},
      {"/markets/ID/manage", {kMarket, kPosition, "GET /v1/markets/$market/proposals"}},
      {"/embed/markets/ID", {"GET /embed/markets/$market", kMarket}},
      {"/questions/ID", {"GET /v1/questions/$question", "GET /v1/questions/$question/versions"}},
      {"/create", {"POST /v1/market-previews", "GET /v1/questions?status=open&search=sign"}},
      {"/portfolio", {"GET /v1/me/positions"}},
      {"/portfolio/orders", {"GET /v1/me/orders"}},
      {"/portfolio/ledger", {"GET /v1/me/ledger"}},
      {"/portfolio/markets", {"GET /v1/markets?creatorId=$regularId"}},
      {"/leaderboard", {"GET /v1/leaderboard"}},
      {"/leaderboard/skill", {"GET /v1/leaderboard?by=skill&minResolved=1"}},
      {"/people/ID", {"GET /v1/accounts/$regularId/profile"}},
      {"/tournaments", {"GET /v1/tournaments"}},
      {"/join", {"POST /v1/tournament-previews"}},
      {"/tournaments/ID", {kTournament, "GET /v1/markets?tournamentId=$tournament"}},
      {"/tournaments/ID/standings", {kTournament, "GET /v1/leaderboard?tournamentId=$tournament"}},
      {"/tournaments/ID/members", {kTournament, "GET /v1/tournaments/$tournament/members"}},
      {"/tournaments/ID/ledger", {kTournament, "GET /v1/me/ledger?tournamentId=$tournament"}},
      {"/tournaments/ID/settings", {kTournament}},
      {"/notifications", {"GET /v1/me/notifications", "POST /v1/me/notifications/read"}},
      {"/admin", {"GET /v1/accounts"}},
      {"/admin/answers", {"GET /v1/questions?status=provisional"}},
      {"/admin/log", {"GET /v1/admin-log"}},
      {"/account", {"GET /v1/me/keys"}},
  };
  return kPages;
}

}  // namespace lavex::bench
