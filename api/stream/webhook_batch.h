#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/queries.h"
#include "storage/webhooks.h"

namespace lavex::api {

// The next request of a webhook, as the Standard Webhooks specification lays it out.
struct WebhookBatch {
  Webhook webhook;
  // The last event that it covers.
  Seq through = 0;
  // Both are empty if none of those events is for this webhook.
  std::string id;
  std::string body;

  // With a signature made at `now`.
  std::vector<std::string> headers(Time now) const;
};

// Empty if the account has no webhook, is suspended, or has been sent everything.
std::optional<WebhookBatch> nextWebhookBatch(Queries& queries, Id account);

}  // namespace lavex::api
