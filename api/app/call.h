#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "api/app/compute_budget.h"
#include "api/app/input.h"
#include "api/app/output.h"
#include "api/json/writer.h"

namespace lavex::api {

// One request on its way through a handler, which knows no sockets. Its methods are what a handler
// can await.
//
// A handler runs on a network thread, so it must not block or compute for long. It hands such work
// to read(), study() or compute(), as a lambda that may capture by reference. The lambda runs as a
// Job: it may be started more than once, and is charged to the caller.
class Call : public std::enable_shared_from_this<Call> {
 public:
  Call(Context& shared, const Route& matched, std::shared_ptr<http::Request> request,
       std::vector<std::string_view> pathValues);

  // Admits the caller, runs the route's handler and sends its answer.
  void start(std::string_view encodedQuery);

  // The market that the path names.
  Task<MarketPtr> market();

  // `read(body)`, on a worker if the body is large.
  template <NamedOrTrivial Read>
  auto decode(Read&& read) {
    const auto work = [this, reader = std::decay_t<Read>(read)] { return input.decode(reader); };
    return runByBodySize<decltype(work())>(work);
  }
  // `work()`, which parses the body, on a worker if that is large.
  template <NamedOrTrivial Work>
  auto withBody(Work&& work) {
    return runByBodySize<std::invoke_result_t<Work>>(work);
  }
  // `work(queries)`, which looks records up.
  template <NamedOrTrivial Work>
  auto read(Work&& work) {
    return run<std::invoke_result_t<Work, Queries&>, Queries&>(nextJob(Pool::reading), work);
  }
  // `work(queries)`, which computes as it reads.
  template <NamedOrTrivial Work>
  auto study(Work&& work) {
    return run<std::invoke_result_t<Work, Queries&>, Queries&>(nextJob(Pool::computing), work);
  }
  // `work()`, which needs no database.
  template <NamedOrTrivial Work>
  auto compute(Work&& work, Pool pool = Pool::computing) {
    return run<std::invoke_result_t<Work>>(nextJob(pool), work);
  }
  // The same, but on this thread if jobs of this `kind` have lately been brief.
  Task<http::Response> computeBriefly(std::size_t kind, std::function<http::Response()> work);

  // Goes on once the write is durable. It takes a Command, or a whole Request.
  template <NamedOrTrivial Write>
  Task<Receipt> execute(Write&& write) {
    return executeRequest(requestFor(write));
  }
  // The dry run of a command.
  Task<Receipt> preview(const Command& command);
  // Sends the head or a later part of a long answer, whose last part the handler returns.
  Task<Nothing> sendPart(http::Response& part);

  Context& context;
  const Route& route;
  Input input;
  Identity identity;

 private:
  template <class Value>
  friend class Completion;

  Task<Nothing> serve(std::string_view encodedQuery);
  Job nextJob(Pool pool);
  Task<Nothing> runJob(Job job, std::function<void()> work);
  Task<Nothing> runJob(Job job, std::function<void(Queries&)> work);
  Request requestFor(Command command) const;
  static Request requestFor(Request request) { return request; }
  Task<Receipt> executeRequest(Request request);

  // NOLINTBEGIN(performance-unnecessary-value-param): a coroutine must own its arguments.
  template <class Value, class... Arguments>
  Task<Value> run(Job job, std::type_identity_t<std::function<Value(Arguments...)>> work) {
    std::optional<Value> value;
    const std::function<void(Arguments...)> keep = [&](Arguments... given) {
      value.emplace(work(given...));
    };
    co_await runJob(std::move(job), keep);
    co_return std::move(*value);
  }

  template <class Value>
  Task<Value> runByBodySize(std::function<Value()> work) {
    if (input.isSmall()) co_return work();
    co_return co_await compute(work);
  }
  // NOLINTEND(performance-unnecessary-value-param)

  std::shared_ptr<http::Request> request_;
  ComputeBudget budget_;
  Output output_;
  std::size_t jobsStarted_ = 0;
  // Destroying a call that still waits, as when its connection breaks, unwinds its handler.
  std::optional<Task<Nothing>> serving_;
};

// Awaits an operation that takes a callback, and resumes on the request's network thread. The
// callback keeps the call alive.
template <class Value>
class Completion {
 public:
  Completion(Call& call, std::function<void(Done<Value>)> start)
      : call_(call), start_(std::move(start)) {}

  bool await_ready() const noexcept { return false; }

  bool await_suspend(std::coroutine_handle<> awaiter) {
    start_([this, awaiter, call = call_.shared_from_this()](Result<Value> result) mutable {
      result_ = std::move(result);
      if (!isOtherSideDone_.exchange(true)) return;
      http::Request& request = *call->request_;
      request.resume([awaiter, alive = std::move(call)] { awaiter.resume(); });
    });
    return !isOtherSideDone_.exchange(true);
  }

  Value await_resume() {
    if (result_.error) std::rethrow_exception(result_.error);
    return std::move(result_.value);
  }

 private:
  Call& call_;
  std::function<void(Done<Value>)> start_;
  Result<Value> result_;
  // The callback may come before or after the coroutine is suspended. The second of them resumes.
  std::atomic<bool> isOtherSideDone_ = false;
};

// For an operation whose callback gets only an error, or null.
inline std::function<void(std::exception_ptr)> reportingTo(Done<Nothing> done) {
  return [done = std::move(done)](std::exception_ptr error) { done({.error = std::move(error)}); };
}

// The answer whose fields `members(writer)` writes.
template <class Members>
http::Response reply(const Members& members) {
  return {.body = json::objectOf(members)};
}

inline http::Response replyDone() { return {.body = R"({"ok":true})"}; }

}  // namespace lavex::api
