#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/app/context.h"
#include "api/app/query.h"
#include "api/app/route.h"
#include "api/http/message.h"
#include "api/json/reader.h"
#include "api/json/writer.h"
#include "api/service/service.h"

namespace lavex::api {

inline constexpr std::string_view kSessionCookie = "lavex_session";

// One request on its way through a handler, which knows no sockets.
//
// A handler ends by replying, by throwing a Refusal, or by handing the rest of its work to one of
// the methods that take a continuation. The call outlives those, so they capture it by reference.
class Call : public std::enable_shared_from_this<Call> {
 public:
  using Work = std::function<void()>;
  using Reading = std::function<void(Queries&)>;
  using Receiving = std::function<void(const Receipt&)>;

  Call(Context& shared, const Route& route, std::shared_ptr<http::Request> request,
       std::vector<std::string_view> pathValues);

  // Finds out who is calling, checks the limits and the route's access, and runs its handler.
  void start(std::string_view encodedQuery);

  // The request.

  const http::Request& request() const { return *request_; }
  // The path's first, or later, id.
  Id id(std::size_t place = 0) const;
  const Query& query() const { return query_; }
  PageRequest page() const;
  // An absent body counts as {}.
  template <class Read>
  auto decode(const Read& read) {
    decoded_ = true;
    return json::decode(request_->body().empty() ? "{}" : request_->body(), read);
  }
  // For a route that takes no fields, where a mistaken `dryRun` must not go unnoticed.
  void requireNoFields();

  // Who is calling.

  // Null if nobody is signed in.
  const Caller* caller() const { return caller_.get(); }
  // The account that the call acts as, or 0.
  Id actor() const { return actor_; }
  // Whose limits it counts against: an account, or else an address.
  const std::string& payer() const { return payer_; }
  // What it may see. Every market, read and write that the call reaches keeps to this.
  const Viewer& viewer() const { return viewer_; }
  // Whether the actor is, or the platform that acts for it.
  bool isSuspended() const { return suspended_; }
  // The key or session token that was sent.
  std::string_view secret() const { return secret_; }
  void require(Access access) const;
  // Whether it has the header that only our own pages can make a browser send.
  bool isFromPage() const;
  void requirePage() const;

  // Going on.

  void withMarket(std::function<void(const MarketPtr&)> then);
  void read(Reading work);
  // The same at low priority, for long work.
  void study(Reading work);
  void compute(Work work);
  // Stays on this thread if work of this `kind` has lately been quick.
  void computeBriefly(std::size_t kind, Work work);
  void computeOn(Workers& workers, Work work);
  void withPasswords(Work work);
  void preview(Command command, Receiving then);
  // Goes on once the write is durable.
  void execute(Command command, Receiving then);
  void execute(Request write, Receiving then);
  // From the Idempotency-Key header. `content` is what a repeat must share besides the route.
  Idempotency idempotency(std::string_view content) const;

  // Answering.

  // `members(writer)` writes the fields of the answer.
  template <class Members>
  void reply(const Members& members) {
    respond({.body = json::objectOf(members)});
  }
  // The same with the database at hand.
  void answer(std::function<void(Queries&, json::Writer&)> members);
  void replyDone();
  void addHeader(std::string_view name, std::string value);
  void respond(http::Response response);
  // Sends a long answer piece by piece. `next` gives each piece, and is done when it returns false.
  void respondInParts(http::Response head, std::function<bool(Queries&, std::string&)> next);
  void fail(const std::exception_ptr& error);

  Context& context;

 private:
  void authenticate();
  void admit(const CallerPtr& found, bool byKey);
  void enter();
  void actAs(const Account& account);
  void runHandler();
  // Runs `work`, which decodes the body, on a worker if that is large.
  void whereBodyFits(Work work);

  void guard(const Work& work);
  // Counts the time towards the caller's limit, and returns it.
  double metered(const Work& work);
  template <class Value>
  Done<Value> resumed(std::function<void(const Value&)> then);
  Reading guarded(Reading work);
  std::function<void(std::exception_ptr)> failer();

  const Route& route_;
  std::shared_ptr<http::Request> request_;
  std::vector<std::string_view> pathValues_;
  Query query_;
  std::chrono::steady_clock::time_point startedAt_ = std::chrono::steady_clock::now();
  CallerPtr caller_;
  Id actor_ = 0;
  Viewer viewer_;
  bool suspended_ = false;
  std::string_view secret_;
  std::string payer_;
  std::vector<std::pair<std::string_view, std::string>> headers_;
  bool decoded_ = false;
  bool underWay_ = false;
  bool written_ = false;
  bool answered_ = false;
};

// `items` and `nextCursor`. `members(item)` writes one item's fields.
template <class Item, class Members>
void writePage(json::Writer& out, const Page<Item>& page, const Members& members) {
  out.key("items").objects(page.items, members);
  if (page.next != 0) out.field("nextCursor", std::to_string(page.next));
}

}  // namespace lavex::api
