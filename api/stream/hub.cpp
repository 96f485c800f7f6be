#include "api/stream/hub.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "api/http/errors.h"
#include "api/log/log.h"
#include "api/service/thread_time.h"
#include "api/wire/ids.h"
#include "api/wire/moves.h"
#include "api/wire/names.h"
#include "engine/exchange/command_context.h"

namespace lavex::api {

// Hub::Session holds these, so they cannot be local to this file.
enum class FeedKind : std::uint8_t { state, events, account, users };

struct StreamRequest {
  bool subscribe = false;
  FeedKind feed = FeedKind::state;
  Id market = 0;
  Detail detail = Detail::prices;
  std::optional<Seq> after;
};

namespace {

constexpr std::size_t kSubscriptionsMax = 200;
constexpr Rate kStreamRequestRate{"stream requests", 10, 2 * kSubscriptionsMax};
// Gathering for this long lets one write carry many events.
constexpr std::chrono::milliseconds kGatherTime{10};

constexpr auto kFeedKinds = names("state", "events", "account", "users");

StreamRequest readStreamRequest(const json::Value& body) {
  StreamRequest request{body["type"].choice<bool>(names("unsubscribe", "subscribe")),
                        body["channel"].choice<FeedKind>(kFeedKinds)};
  if (request.feed == FeedKind::state) {
    request.market = readId(body["marketId"]);
    request.detail = readDetail(body).value_or(request.detail);
    return request;
  }
  if (request.feed == FeedKind::events)
    request.market = body.optional("marketId", readId).value_or(0);
  request.after =
      body.optional("after", [](const json::Value& given) { return Seq(given.index()); });
  return request;
}

}  // namespace

// One client's subscriptions. All but receive() runs on the hub's thread.
class Hub::Session : public std::enable_shared_from_this<Session> {
 public:
  Session(std::shared_ptr<Hub> hub, ChannelPtr channel, Client client)
      : hub_(std::move(hub)), channel_(std::move(channel)), client_(std::move(client)) {}

  Id account() const { return client_.account; }

  void open() { hub_->events_.subscribe(channel_, {}, hub_->events_.latest()); }

  void close() {
    closed_ = true;
    endDefault();
    while (!subscriptions_.empty()) unsubscribe(*subscriptions_.begin());
    hub_->events_.forget(channel_);
  }

  void receive(std::string_view text) {
    guard([&] {
      throttle_.take({});
      const StreamRequest request = json::decode(text, readStreamRequest);
      const auto proceed = [self = shared_from_this(), request](const Result<MarketPtr>& market) {
        self->hub_->post([=] { self->guard([&] { self->applyMetered(request, market.get()); }); });
      };
      request.market != 0 ? hub_->service_.market(request.market, proceed) : proceed({});
    });
  }

 private:
  using Subscription = std::pair<FeedKind, Id>;

  void guard(const std::function<void()>& work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      tell("error", [&](json::Writer& out) { writeRefusal(out, refusal); });
    }
  }

  void tell(std::string_view type, const std::function<void(json::Writer&)>& members) {
    channel_->send(shared({json::objectOf([&](json::Writer& out) {
      out.field("type", type);
      members(out);
    })}));
  }

  void endDefault() {
    if (std::exchange(byDefault_, false)) hub_->events_.unsubscribe(channel_, {});
  }

  static EventFeeds::Topic topicOf(Subscription subscription) {
    using Kind = EventFeeds::Topic::Kind;
    const auto [feed, id] = subscription;
    if (feed == FeedKind::users) return {Kind::users, id};
    return {feed == FeedKind::account ? Kind::account : Kind::market, id};
  }

  void unsubscribe(Subscription subscription) {
    subscriptions_.erase(subscription);
    if (subscription.first == FeedKind::state) {
      hub_->states_.unsubscribe(channel_, subscription.second);
    } else {
      hub_->events_.unsubscribe(channel_, topicOf(subscription));
    }
  }

  void applyMetered(const StreamRequest& request, const MarketPtr& market) {
    if (request.subscribe) hub_->computing_.take(client_.payer, 0);
    const double start = threadSeconds();
    apply(request, market);
    hub_->computing_.charge(client_.payer, std::max(threadSeconds() - start, 0.0));
  }

  void apply(const StreamRequest& request, const MarketPtr& market) {
    if (closed_) return;
    if (market && !hub_->events_.viewerOf(channel_).sees(market->listing->visibility)) {
      refuseMissing("market", market->id);
    }
    if (request.feed == FeedKind::users && (!client_.isPlatform || client_.isSuspended))
      refuseForbidden(
          "the users channel needs the service key of a platform that is not suspended");
    const bool ofAccount = request.feed == FeedKind::account || request.feed == FeedKind::users;
    if (ofAccount && client_.account == 0)
      refuseUnauthenticated("the account channel needs a sign-in");
    const Subscription subscription(request.feed, ofAccount ? client_.account : request.market);
    endDefault();
    unsubscribe(subscription);
    if (!request.subscribe) return;
    if (subscriptions_.size() == kSubscriptionsMax) {
      refuseField("channel",
                  fmt::format("would pass the limit of {} subscriptions", kSubscriptionsMax));
    }
    subscriptions_.insert(subscription);
    EventFeeds& events = hub_->events_;
    const bool resumes = !request.after || events.remembers(*request.after);
    const Seq after = resumes ? request.after.value_or(events.latest()) : events.latest();
    tell(resumes ? "subscribed" : "reload", [&](json::Writer& out) {
      out.field("channel", nameOf(kFeedKinds, request.feed));
      if (market) out.field("marketId", idText(market->id));
      out.field("sequence", after);
    });
    if (request.feed == FeedKind::state) {
      hub_->states_.subscribe(channel_, *market, request.detail);
    } else {
      events.subscribe(channel_, topicOf(subscription), after);
    }
  }

  std::shared_ptr<Hub> hub_;
  ChannelPtr channel_;
  Client client_;
  Throttle throttle_{kStreamRequestRate, true};
  std::set<Subscription> subscriptions_;
  // Until its first request, a client gets the events of all markets.
  bool byDefault_ = true;
  bool closed_ = false;
};

bool Hub::Client::isStillAllowed(Queries& queries) const {
  const Account acting = queries.account(account);
  const Account signedIn = queries.account(owner);
  const Viewer now(acting);
  return std::ranges::count(signedIn.credentials, credential) > 0 &&
         (isSuspended || !(acting.suspended || signedIn.suspended)) &&
         (now.seesAll() || !viewer.seesAll()) &&
         std::ranges::all_of(viewer.tournaments(), [&](Id id) { return now.sees(id); });
}

Hub::Hub(Service& service, Throttle& computing)
    : service_(service), computing_(computing), states_([this](Id id) {
        service_.market(id, [self = shared_from_this()](const Result<MarketPtr>& market) {
          self->post([self, market] { self->states_.publish(*market.get()); });
        });
      }) {}

std::shared_ptr<Hub> Hub::start(Service& service, Throttle& computing) {
  auto hub = std::make_shared<Hub>(service, computing);
  hub->events_.startAfter(service.subscribe([hub](const EventBatch& batch) {
    hub->post([self = hub.get(), batch] { self->add(*batch); });
  }));
  service.onRewind([hub](const Rewind& rewind) {
    hub->post([self = hub.get(), rewind] { self->announceRewind(rewind); });
  });
  hub->thread_ = std::jthread([self = hub.get()](const std::stop_token& stop) { self->run(stop); });
  return hub;
}

http::Receiver Hub::connect(const ChannelPtr& channel, const Client& client) {
  const auto session = std::make_shared<Session>(shared_from_this(), channel, client);
  ++clients_;
  const std::pair signedIn(client.credential, channel);
  const std::pair actingAs(client.account, channel);
  const std::pair actedFor(client.owner, channel);
  const std::pair expiring(client.expiresAt, channel);
  post([this, session, signedIn, actingAs, actedFor, expiring, channel, client] {
    if (client.expiresAt != 0) byExpiry_.emplace(expiring, session);
    byCredential_.insert(signedIn);
    byAccount_.emplace(actingAs, session);
    byAccount_.emplace(actedFor, session);
    events_.viewerOf(channel) = client.viewer;
    session->open();
    if (client.credential == 0) return;
    // The key may have been revoked, or the account changed, between the sign-in and now.
    service_.read(
        [channel, client](Queries& queries) {
          if (!client.isStillAllowed(queries)) channel->close();
        },
        [channel](const std::exception_ptr& /*error*/) { channel->close(); });
  });
  const std::shared_ptr<Session> untilClosed(
      session.get(),
      [self = shared_from_this(), session, signedIn, actingAs, actedFor, expiring](Session*) {
        --self->clients_;
        self->post([self, session, signedIn, actingAs, actedFor, expiring] {
          self->byExpiry_.erase(expiring);
          self->byAccount_.erase(actingAs);
          self->byAccount_.erase(actedFor);
          self->byCredential_.erase(signedIn);
          session->close();
        });
      });
  return [untilClosed](std::string_view text) { untilClosed->receive(text); };
}

void Hub::post(Task task) {
  {
    const std::lock_guard lock(mutex_);
    if (stopped_) return;
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

void Hub::add(const std::vector<Event>& events) {
  for (const Event& event : events) followAccount(event);
  events_.add(events);
  states_.add(events);
  for (const Event& event : events) {
    const auto* revoked = event.as<CredentialRevoked>();
    if (revoked == nullptr) continue;
    for (auto entry = byCredential_.lower_bound({revoked->credential, nullptr});
         entry != byCredential_.end() && entry->first == revoked->credential; ++entry) {
      entry->second->close();
    }
  }
}

void Hub::followAccount(const Event& event) {
  const auto* edit = event.as<AccountEdited>();
  const bool changesRole = edit != nullptr && (edit->admin || edit->suspended || edit->deleted);
  if (!changesRole && !event.is<MemberJoined, MemberRemoved>()) return;
  for (auto entry = byAccount_.lower_bound({event.account, nullptr});
       entry != byAccount_.end() && entry->first.first == event.account; ++entry) {
    // A platform's own tournaments do not change what the users that it acts for can see.
    if (!changesRole && entry->second->account() != event.account) continue;
    const ChannelPtr& channel = entry->first.second;
    if (event.is<MemberJoined>()) {
      events_.viewerOf(channel).join(event.currency);
    } else {
      entry->second->close();
      channel->close();
    }
  }
}

// Every stream ends, since its account, its key or its markets may be among what was lost.
void Hub::announceRewind(const Rewind& rewind) {
  const http::Messages message = shared({json::objectOf([&](json::Writer& out) {
    out.field("type", "rewound");
    out.field("sequence", rewind.last);
  })});
  for (const auto& [key, session] : byAccount_) {
    session->close();
    key.second->send(message);
    key.second->close();
  }
  events_.restartAfter(rewind);
}

void Hub::endExpired() {
  const Time now = service_.now();
  while (!byExpiry_.empty() && byExpiry_.begin()->first.first <= now) {
    const auto expired = byExpiry_.extract(byExpiry_.begin());
    expired.mapped()->close();
    expired.key().second->close();
  }
}

void Hub::run(const std::stop_token& stop) {
  auto wakeAt = StateFeeds::Clock::now();
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    posted_.wait_until(lock, stop, wakeAt, [this] { return !tasks_.empty(); });
    const std::vector<Task> tasks = std::exchange(tasks_, {});
    lock.unlock();
    // Whatever is sent comes from a task, so nothing reaches a stream after its expiry.
    endExpired();
    for (const Task& task : tasks) {
      try {
        task();
      } catch (const std::exception& error) {
        logError("streamFailed", {{"error", error.what()}});
      }
    }
    events_.flush();
    wakeAt = states_.flush();
    std::this_thread::sleep_for(kGatherTime);
  }
}

void Hub::stop() {
  thread_ = {};
  std::vector<Task> dropped;
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  dropped.swap(tasks_);
  // The feeds hold sockets, which must go before their event loops do.
  byCredential_.clear();
  byAccount_.clear();
  byExpiry_.clear();
  events_ = {};
  states_ = StateFeeds({});
}

}  // namespace lavex::api
