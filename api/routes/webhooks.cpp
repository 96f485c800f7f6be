#include "storage/webhooks.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/http/errors.h"
#include "api/http/fetcher.h"
#include "api/routes/answers.h"
#include "api/routes/secret_writes.h"

namespace lavex::api {
namespace {

// Each has a thread, and on PostgreSQL a connection while it is being called.
constexpr std::size_t kWebhooksMax = 32;

Reply getWebhook(Call& call) {
  const Id account = call.input.id();
  if (account != call.identity.actor && !call.identity.viewer.seesAll())
    refuseForbidden("only the account itself or an admin can see its webhook");
  return answer(call, [account](Queries& queries, json::Writer& out) {
    const std::optional<Webhook> webhook =
        rows::webhook(queries.connectionFor(kCredits), queries.account(account).id);
    if (!webhook) return;
    out.key("webhook").object([&] {
      out.field("url", webhook->url);
      out.field("deliveredThrough", webhook->delivered);
      out.field("lastSequence", queries.lastSeq());
      out.fieldIfAny("failure", webhook->failure);
    });
  });
}

Reply setWebhook(Call& call) {
  const std::string url =
      co_await call.decode([](const json::Value& body) { return body["url"].text(); });
  if (!http::isFetchable(url)) refuseField("url", "must be a whole https:// or http:// address");
  const Id account = call.input.id();
  const std::vector<Id> holders = co_await call.read(
      [](Queries& queries) { return rows::accountsWithWebhooks(queries.connectionFor(kCredits)); });
  if (holders.size() >= kWebhooksMax && std::ranges::count(holders, account) == 0) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("a server can have {} webhooks: remove one first", kWebhooksMax));
  }
  const auto withKey = [&](const std::string& key) { return SetWebhook{account, url, key}; };
  const Issued issued = co_await executeWithSeed(call, withKey);
  co_return reply(
      [&](json::Writer& out) { out.field("secret", "whsec_" + toBase64(issued.secret)); });
}

Reply removeWebhook(Call& call) { return executeAndConfirm(call, SetWebhook{call.input.id()}); }

}  // namespace

Routes webhookRoutes() {
  return {
      {"GET", "/v1/accounts/{id}/webhook", Access::reader, getWebhook},
      {"POST", "/v1/accounts/{id}/webhook", Access::admin, setWebhook},
      {"DELETE", "/v1/accounts/{id}/webhook", Access::admin, removeWebhook},
  };
}

}  // namespace lavex::api
