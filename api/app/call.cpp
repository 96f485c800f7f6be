#include "api/app/call.h"

#include <bit>

#include "api/app/admission.h"
#include "engine/exchange/command_context.h"

namespace lavex::api {

Call::Call(Context& shared, const Route& matched, std::shared_ptr<http::Request> request,
           std::vector<std::string_view> pathValues)
    : context(shared),
      route(matched),
      input(*request, std::move(pathValues)),
      request_(std::move(request)),
      budget_(shared.throttles.computing, identity, *request_),
      output_(shared, matched, identity, *request_) {}

void Call::start(std::string_view encodedQuery) { serving_.emplace(serve(encodedQuery)).start(); }

Task<Nothing> Call::serve(std::string_view encodedQuery) {
  try {
    if (!encodedQuery.empty() && route.access != Access::page)
      input.query = Query(encodedQuery, route.parameters);
    if (route.access > Access::page) {
      co_await identify(*this);
      output_.admit();
      require(*this, route.access);
    }
    http::Response response = co_await route.handler(*this);
    output_.send(std::move(response));
  } catch (...) {
    output_.fail(std::current_exception());
  }
  co_return {};
}

Task<MarketPtr> Call::market() {
  const auto load = [&](Done<MarketPtr> done) {
    context.service.market(input.id(), std::move(done));
  };
  MarketPtr found = co_await Completion<MarketPtr>(*this, load);
  if (!identity.viewer.sees(found->listing->visibility)) refuseMissing("market", found->id);
  co_return found;
}

Job Call::nextJob(Pool pool) {
  const std::size_t kind = jobKind(identity.payer, &route, request_->target(),
                                   std::bit_width(request_->body().size()), jobsStarted_++);
  return {pool, kind, {identity.payer}, &budget_, !output_.hasWritten};
}

// NOLINTBEGIN(performance-unnecessary-value-param): a coroutine must own its arguments.
Task<Nothing> Call::runJob(Job job, std::function<void()> work) {
  const auto post = [&](Done<Nothing> done) {
    context.service.run(std::move(job), std::move(work), reportingTo(std::move(done)));
  };
  co_return co_await Completion<Nothing>(*this, post);
}

Task<Nothing> Call::runJob(Job job, std::function<void(Queries&)> work) {
  const auto restricted = [&](Queries& queries) {
    queries.restrictTo(identity.viewer);
    work(queries);
  };
  const auto post = [&](Done<Nothing> done) {
    context.service.run(std::move(job), restricted, reportingTo(std::move(done)));
  };
  co_return co_await Completion<Nothing>(*this, post);
}

Task<http::Response> Call::computeBriefly(std::size_t kind, std::function<http::Response()> work) {
  Job job{Pool::computing, kind, {identity.payer}, &budget_, !output_.hasWritten};
  http::Response response;
  const std::function<void()> keep = [&] { response = work(); };
  const bool hasEnded = input.isSmall() && context.service.runIfBrief(job, keep);
  if (!hasEnded) co_await runJob(std::move(job), keep);
  co_return response;
}
// NOLINTEND(performance-unnecessary-value-param)

Request Call::requestFor(Command command) const {
  return {identity.actor, std::move(command), input.idempotency(request_->body())};
}

Task<Receipt> Call::executeRequest(Request request) {
  // A route that takes no fields refuses any, so that a mistaken `dryRun` is not carried out.
  if (!input.isDecoded()) co_await decode([](const json::Value&) { return Nothing(); });
  if (identity.caller && request.actor == identity.actor)
    request.credential = identity.caller->credential.id;
  request.requester = &budget_;
  const auto submit = [&](Done<Receipt> done) {
    context.service.execute(std::move(request), std::move(done));
  };
  Receipt receipt = co_await Completion<Receipt>(*this, submit);
  output_.hasWritten = !receipt.repeated;
  co_return receipt;
}

Task<Receipt> Call::preview(const Command& command) {
  const auto submit = [&](Done<Receipt> done) {
    context.service.preview({.actor = identity.actor, .command = command, .requester = &budget_},
                            std::move(done));
  };
  co_return co_await Completion<Receipt>(*this, submit);
}

Task<Nothing> Call::sendPart(http::Response& part) {
  const auto send = [&](Done<Nothing> done) {
    part.more = [done = std::move(done)] { done({}); };
    output_.send(std::exchange(part, {}));
  };
  co_return co_await Completion<Nothing>(*this, send);
}

}  // namespace lavex::api
