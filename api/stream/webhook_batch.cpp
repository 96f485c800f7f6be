#include "api/stream/webhook_batch.h"

#include <fmt/format.h>

#include <map>

#include "api/files/spelling.h"
#include "api/guard/secrets.h"
#include "api/stream/notice.h"

namespace lavex::api {
namespace {

constexpr std::size_t kEventsPerBatchMax = 100;

// What the stream's channels `events`, `account` and `users` show this account.
std::vector<std::string> messagesFor(Queries& queries, const Account& account,
                                     const std::vector<Event>& events) {
  const Viewer viewer(account);
  std::map<Id, MarketPtr> markets;
  std::vector<std::string> messages;
  for (const Event& event : events) {
    if (!viewer.sees(event.visibility)) continue;
    MarketPtr& market = markets[event.market];
    if (!market && event.is<Traded>()) market = queries.market(event.market);
    const Notice notice(event, market ? market->listing.get() : nullptr,
                        market ? &market->state->roster() : nullptr);
    for (const EventTopic topic : notice.topics()) {
      const Id followed = topic.kind == EventTopic::Kind::market ? Id() : account.id;
      if (topic.id == followed) messages.push_back(notice.message(topic));
    }
  }
  return messages;
}

}  // namespace

std::vector<std::string> WebhookBatch::headers(Time now) const {
  const std::int64_t seconds = now.value() / 1000;
  const std::string signature =
      hmacSha256(webhook.secret, fmt::format("{}.{}.{}", id, seconds, body));
  return {"Content-Type: application/json", "webhook-id: " + id,
          fmt::format("webhook-timestamp: {}", seconds),
          "webhook-signature: v1," + toBase64(signature)};
}

std::optional<WebhookBatch> nextWebhookBatch(Queries& queries, Id account) {
  std::optional<Webhook> webhook = rows::webhook(queries.connection(), account);
  if (!webhook) return std::nullopt;
  const Account receiver = queries.account(account);
  if (receiver.suspended || receiver.deleted) return std::nullopt;
  const std::vector<Event> events = queries.eventsAfter(webhook->delivered, kEventsPerBatchMax);
  if (events.empty()) return std::nullopt;

  WebhookBatch batch{std::move(*webhook), events.back().seq};
  const std::vector<std::string> messages = messagesFor(queries, receiver, events);
  if (messages.empty()) return batch;
  batch.body = json::objectOf([&](json::Writer& out) {
    out.field("type", std::string_view("messages"));
    out.field("timestamp", files::isoTime(events.back().at.value()));
    out.key("data").array(messages, [&](const std::string& message) { out.raw(message); });
  });
  // A receiver may skip an id that it knows, so a repeat that has gained events needs another.
  batch.id = "msg_" + digestOf({fmt::to_string(account), batch.body});
  return batch;
}

}  // namespace lavex::api
