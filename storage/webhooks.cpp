#include "storage/webhooks.h"

#include "storage/rows.h"

namespace lavex::rows {

std::optional<Webhook> webhook(sql::Connection& connection, Id account) {
  std::optional<Webhook> found;
  connection.query("SELECT url, secret, delivered, failure FROM webhooks WHERE account = $1",
                   {account}, [&](const sql::Row& row) {
                     found = Webhook{account, std::string(row.bytes(0)), std::string(row.bytes(1)),
                                     Seq(row.integer(2)), std::string(row.bytes(3))};
                   });
  return found;
}

std::vector<Id> accountsWithWebhooks(sql::Connection& connection) {
  return selectIds(connection, "SELECT account FROM webhooks", {});
}

void setWebhook(sql::Connection& connection, const Event& event) {
  const auto* set = event.as<WebhookSet>();
  if (set == nullptr) return;
  // An event that is replayed from the log has no address either.
  if (set->url.empty()) {
    return connection.run("DELETE FROM webhooks WHERE account = $1", {event.account});
  }
  connection.run(
      "INSERT INTO webhooks VALUES ($1, $2, $3, $4, '')"
      " ON CONFLICT (account) DO UPDATE SET url = $2, secret = $3, failure = ''",
      {event.account, set->url, sql::Bytes{set->secret}, event.seq});
}

void recordDelivery(sql::Connection& connection, const Webhook& webhook) {
  connection.run(
      "UPDATE webhooks SET delivered = $3, failure = $4 WHERE account = $1 AND secret = $2",
      {webhook.account, sql::Bytes{webhook.secret}, webhook.delivered, webhook.failure});
}

}  // namespace lavex::rows
