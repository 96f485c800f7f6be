#include "api/app/call.h"

#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <limits>

#include "api/app/metrics.h"
#include "api/guard/secrets.h"
#include "api/http/errors.h"
#include "api/log/log.h"
#include "api/service/thread_time.h"
#include "api/wire/ids.h"
#include "engine/exchange/command_context.h"

namespace lavex::api {
namespace {

constexpr std::size_t kIdempotencyKeyBytesMax = 255;
// A larger body takes too long to decode on a network thread.
constexpr std::size_t kSmallBodyBytesMax = 16 << 10;

}  // namespace

Call::Call(Context& shared, const Route& route, std::shared_ptr<http::Request> request,
           std::vector<std::string_view> pathValues)
    : context(shared),
      route_(route),
      request_(std::move(request)),
      pathValues_(std::move(pathValues)) {}

void Call::start(std::string_view encodedQuery) {
  guard([&] {
    if (!encodedQuery.empty()) query_ = Query(encodedQuery, route_.parameters);
    route_.access == Access::probe ? route_.handler(*this) : authenticate();
  });
}

void Call::authenticate() {
  constexpr std::string_view kScheme = "Key ";
  payer_ = request_->client().network;
  const std::string_view authorization = request_->header("Authorization");
  const bool byKey = !authorization.empty();
  if (byKey && !boost::algorithm::istarts_with(authorization, kScheme)) {
    refuseUnauthenticated("the Authorization header must read 'Key <apiKey>'");
  }
  secret_ = byKey ? authorization.substr(kScheme.size()) : request_->cookie(kSessionCookie);
  if (!byKey && secret_.empty()) return enter();
  // An unknown secret costs a look in the database, so the address pays until it proves known.
  context.throttles.requests.take(payer_);
  context.service.authenticate(
      digestOf({secret_}),
      resumed<CallerPtr>([this, byKey](const CallerPtr& found) { admit(found, byKey); }));
}

void Call::runHandler() {
  context.throttles.requests.take(payer_);
  context.throttles.computing.take(payer_, 0);
  context.throttles.underWay.take(payer_);
  underWay_ = true;
  require(route_.access);
  whereBodyFits([this] { route_.handler(*this); });
}

void Call::whereBodyFits(Work work) {
  request_->body().size() <= kSmallBodyBytesMax ? work() : compute(std::move(work));
}

Id Call::id(std::size_t place) const { return parseId(pathValues_.at(place)); }

PageRequest Call::page() const {
  PageRequest page;
  page.cursor = query_.integer("cursor", 1, std::numeric_limits<std::int64_t>::max()).value_or(0);
  page.limit = query_.integer("limit", 1, kPageSizeMax).value_or(page.limit);
  return page;
}

void Call::requireNoFields() {
  decode([](const json::Value&) { return true; });
}

void Call::guard(const Work& work) {
  try {
    work();
  } catch (...) {
    fail(std::current_exception());
  }
}

double Call::metered(const Work& work) {
  // The work may hand the call on to another thread.
  const std::string payer = payer_;
  const double start = threadSeconds();
  guard(work);
  const double seconds = threadSeconds() - start;
  context.throttles.computing.charge(payer, seconds);
  return seconds;
}

template <class Value>
Done<Value> Call::resumed(std::function<void(const Value&)> then) {
  return [self = shared_from_this(), then = std::move(then)](Result<Value> result) mutable {
    Call& call = *self;
    call.context.throttles.computing.charge(call.payer_, result.computeSeconds);
    call.request_->resume(
        [self = std::move(self), then = std::move(then), result = std::move(result)] {
          self->guard([&] { then(result.get()); });
        });
  };
}

Call::Reading Call::guarded(Reading work) {
  return [self = shared_from_this(), work = std::move(work)](Queries& queries) {
    queries.restrictTo(self->viewer_);
    self->metered([&] { work(queries); });
  };
}

std::function<void(std::exception_ptr)> Call::failer() {
  return [self = shared_from_this()](const std::exception_ptr& error) { self->fail(error); };
}

void Call::withMarket(std::function<void(const MarketPtr&)> then) {
  context.service.market(
      id(), resumed<MarketPtr>([this, then = std::move(then)](const MarketPtr& market) {
        if (!viewer_.sees(market->listing->visibility)) refuseMissing("market", market->id);
        whereBodyFits([then, market] { then(market); });
      }));
}

void Call::read(Reading work) { context.service.read(guarded(std::move(work)), failer()); }

void Call::study(Reading work) { context.service.study(guarded(std::move(work)), failer()); }

void Call::computeOn(Workers& workers, Work work) {
  workers.post(payer_,
               [self = shared_from_this(), work = std::move(work)] { self->metered(work); });
}

void Call::compute(Work work) { computeOn(context.workers, std::move(work)); }

void Call::computeBriefly(std::size_t kind, Work work) {
  if (context.pace.isQuick(kind)) return context.pace.record(kind, metered(work));
  context.workers.post(payer_, [self = shared_from_this(), kind, work = std::move(work)] {
    self->context.pace.record(kind, self->metered(work));
  });
}

void Call::withPasswords(Work work) { computeOn(context.passwordWorkers, std::move(work)); }

void Call::preview(Command command, Receiving then) {
  context.service.preview({actor_, std::move(command)}, resumed(std::move(then)));
}

void Call::execute(Command command, Receiving then) {
  execute({actor_, std::move(command), idempotency(request_->body())}, std::move(then));
}

void Call::execute(Request write, Receiving then) {
  if (!decoded_) requireNoFields();
  if (caller_ && write.actor == actor_) write.credential = caller_->credential.id;
  context.service.execute(std::move(write),
                          resumed<Receipt>([this, then = std::move(then)](const Receipt& receipt) {
                            // A repeat changes nothing, so its answer may be refused.
                            written_ = !receipt.repeated;
                            then(receipt);
                          }));
}

Idempotency Call::idempotency(std::string_view content) const {
  const std::string_view key = request_->header("Idempotency-Key");
  if (key.empty()) return {};
  if (key.size() > kIdempotencyKeyBytesMax) {
    refuseField("Idempotency-Key",
                fmt::format("must have at most {} characters", kIdempotencyKeyBytesMax));
  }
  return {digestOf({key}), digestOf({request_->method(), request_->target(), content})};
}

void Call::answer(std::function<void(Queries&, json::Writer&)> members) {
  read([this, members = std::move(members)](Queries& queries) {
    reply([&](json::Writer& out) { members(queries, out); });
  });
}

void Call::replyDone() { respond({.body = R"({"ok":true})"}); }

void Call::addHeader(std::string_view name, std::string value) {
  headers_.emplace_back(name, std::move(value));
}

void Call::respond(http::Response response) {
  if (std::exchange(answered_, true)) return;
  if (underWay_) context.throttles.underWay.charge(payer_, -1);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - startedAt_;
  context.metrics->count(route_, response.status, taken.count());
  if (context.settings.logRequests) {
    logInfo("request", {{"route", route_.name()},
                        {"status", std::to_string(response.status)},
                        {"seconds", std::to_string(taken.count())},
                        {"client", request_->client().network},
                        {"account", idText(actor_)}});
  }
  response.headers.insert(response.headers.end(), headers_.begin(), headers_.end());
  if (caller_) response.headers.emplace_back("Cache-Control", "no-store");
  request_->respond(std::move(response));
}

void Call::respondInParts(http::Response head, std::function<bool(Queries&, std::string&)> next) {
  head.more = [self = shared_from_this(), next = std::move(next)] {
    self->guard([&] {
      self->study([self, next](Queries& queries) {
        http::Response part;
        next(queries, part.body) ? self->respondInParts(std::move(part), next)
                                 : self->request_->respond(std::move(part));
      });
    });
  };
  answered_ ? request_->respond(std::move(head)) : respond(std::move(head));
}

void Call::fail(const std::exception_ptr& error) {
  http::Response response = errorResponse(error, route_.name());
  if (written_ && response.status != 500) {
    // A refusal would tell the client that nothing changed.
    const std::runtime_error fault("the write was made, but not its answer: " + response.body);
    response = errorResponse(std::make_exception_ptr(fault), route_.name());
  }
  respond(std::move(response));
}

}  // namespace lavex::api
