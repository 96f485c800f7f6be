#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/events.h"
#include "storage/sql/connection.h"

namespace lavex {

// Where one account's events are sent, and how far that has come.
struct Webhook {
  Id account = 0;
  std::string url;
  // The key that signs them.
  std::string secret;
  // The last event that need not be sent again.
  Seq delivered = 0;
  // Why the last try failed. Empty if it did not.
  std::string failure;
};

namespace rows {

std::optional<Webhook> webhook(sql::Connection& connection, Id account);
std::vector<Id> accountsWithWebhooks(sql::Connection& connection);
// Follows a WebhookSet. A new webhook starts after it, and one that is replaced keeps its place.
void setWebhook(sql::Connection& connection, const Event& event);
// Records a try, unless the webhook has since been replaced.
void recordDelivery(sql::Connection& connection, const Webhook& webhook);

}  // namespace rows
}  // namespace lavex
