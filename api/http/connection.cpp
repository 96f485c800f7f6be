#include <fmt/core.h>
#include <poll.h>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/make_printable.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <optional>
#include <sstream>

#include "api/http/site.h"
#include "api/http/websocket.h"

namespace lavex::http {
namespace {

namespace beast = boost::beast;
namespace wire = boost::beast::http;
using beast::error_code;

constexpr std::chrono::seconds kLingerTimeMax{2};

// One HTTP connection: it reads a request, waits for the response, writes it, and starts over.
class Connection final : public Request, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, asio::ip::address peer, Site& site)
      : descriptor_(socket.native_handle()),
        stream_(std::move(socket)),
        peer_(std::move(peer)),
        site_(site) {}

  ~Connection() override { finishRequest(); }

  void start() {
    direct_ = site_.identify(peer_, {}, {});
    permit_ = site_.limiter.admit(site_.trusts(peer_) ? std::string() : direct_.network);
    if (permit_) return awaitRequest();
    refuse({Fault::unavailable, "tooManyConnections",
            fmt::format("the server takes {} connections, and {} from one address",
                        site_.limiter.limits().connections,
                        site_.limiter.limits().connectionsPerNetwork)});
  }

  std::string_view method() const override { return parser_->get().method_string(); }
  std::string_view target() const override { return parser_->get().target(); }
  std::string_view header(std::string_view name) const override { return parser_->get()[name]; }
  std::string_view body() const override { return parser_->get().body(); }
  const Client& client() const override { return forwarded_ ? *forwarded_ : direct_; }
  bool wantsWebSocket() const override { return beast::websocket::is_upgrade(parser_->get()); }

  std::string_view cookie(std::string_view name) const override {
    const std::string_view cookies = header("Cookie");
    for (std::size_t start = 0; start < cookies.size();) {
      const std::size_t end = std::min(cookies.find("; ", start), cookies.size());
      const std::string_view pair = cookies.substr(start, end - start);
      if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
        return pair.substr(name.size() + 1);
      }
      start = end + 2;
    }
    return {};
  }

  bool isAbandoned() const override {
    pollfd socket{.fd = descriptor_, .events = POLLRDHUP};
    return poll(&socket, 1, 0) > 0;
  }

  void resume(std::function<void()> work) override {
    asio::dispatch(stream_.get_executor(), std::move(work));
  }

  void respond(Response response) override {
    asio::dispatch(stream_.get_executor(),
                   [self = shared_from_this(), response = std::move(response)]() mutable {
                     self->answer(std::move(response));
                   });
  }

 private:
  void awaitRequest() {
    parser_.emplace();
    parser_->header_limit(kHeaderBytesMax);
    parser_->body_limit(kBodyBytesMax);
    parser_->eager(true);
    bodyAdmitted_ = false;
    permit_->hold(0);
    // One deadline for the whole request, so that trickling bytes does not keep it alive.
    stream_.expires_after(site_.limiter.limits().timeout);
    read();
  }

  void read() {
    wire::async_read_some(
        stream_, buffer_, *parser_,
        [self = shared_from_this()](error_code error, std::size_t) { self->onRead(error); });
  }

  void onRead(error_code error) {
    if (error) return refuseUnread(error);
    if (parser_->is_done()) return handle();
    if (!parser_->is_header_done() || std::exchange(bodyAdmitted_, true)) return read();
    if (!permit_->hold(parser_->content_length().value_or(kBodyBytesMax))) {
      // Beast has made room for the whole body already, and the connection lingers.
      std::string().swap(parser_->get().body());
      return refuse({Fault::unavailable, "overloaded", "too many large requests are under way"});
    }
    if (!beast::iequals(header("Expect"), "100-continue")) return read();
    response_ = {wire::status::continue_, 11};
    write(&Connection::read);
  }

  void refuseUnread(error_code error) {
    if (error == wire::error::body_limit) {
      refuse({Fault::tooLarge, "bodyTooLarge",
              fmt::format("the body must be at most {} bytes", kBodyBytesMax)});
    } else if (error == wire::error::header_limit || error == wire::error::buffer_overflow) {
      refuse({Fault::tooLarge, "headersTooLarge",
              fmt::format("the URL and headers must be at most {} bytes", kHeaderBytesMax)});
    } else if (error.category() == make_error_code(wire::error::bad_method).category() &&
               error != wire::error::end_of_stream) {
      refuse({Fault::invalid, "badHttp", "the request is not valid HTTP: " + error.message()});
    }
  }

  void handle() {
    // A proxy may add a header line of its own instead of extending the client's.
    const auto [first, last] = parser_->get().equal_range("X-Forwarded-For");
    forwarded_.reset();
    if (first != last) {
      forwarded_ = site_.identify(peer_, std::prev(last)->value(), header("X-Forwarded-Proto"));
    }
    ++site_.requestsUnderWay;
    underWay_ = true;
    // Counted first, so that the server cannot end between this check and the answer.
    if (site_.draining) {
      return refuse({Fault::unavailable, "unavailable", "the server is shutting down"});
    }
    site_.handler(shared_from_this());
  }

  void answer(Response response) {
    if (response.upgrade) {
      finishRequest();
      return serveWebSocket(stream_.release_socket(), std::move(permit_), site_.limiter.limits(),
                            parser_->get(), std::move(response));
    }
    if (response.more || inParts_) return answerInPart(std::move(response));
    const bool keepAlive = parser_->keep_alive() && !site_.draining;
    prepare(std::move(response), keepAlive);
    response_.version(parser_->get().version());
    response_.keep_alive(keepAlive);
    if (parser_->get().method() == wire::verb::head) response_.body().clear();
    if (!permit_->hold(response_.body().size()) && parser_->get().method() == wire::verb::get) {
      return refuse({Fault::unavailable, "overloaded", "too many large answers are under way"});
    }
    write(keepAlive ? &Connection::awaitRequest : &Connection::linger);
  }

  void answerInPart(Response response) {
    std::ostringstream bytes;
    const std::string part = std::exchange(response.body, {});
    std::function<void()> more = std::move(response.more);
    // HTTP/1.0 has no chunks, so there the end of the connection ends the body.
    const bool isChunked = parser_->get().version() >= 11;
    if (!std::exchange(inParts_, true)) {
      prepare(std::move(response), false);
      response_.version(parser_->get().version());
      response_.content_length(boost::none);
      response_.chunked(isChunked);
      bytes << response_.base();
    }
    if (parser_->get().method() == wire::verb::head) {
      more = nullptr;
    } else if (!isChunked) {
      bytes << part;
    } else {
      if (!part.empty()) bytes << beast::make_printable(wire::make_chunk(asio::buffer(part)));
      if (!more) bytes << beast::make_printable(wire::make_chunk_last());
    }
    response_.body() = std::move(bytes).str();
    stream_.expires_after(site_.limiter.limits().timeout);
    asio::async_write(
        stream_, asio::buffer(response_.body()),
        [self = shared_from_this(), more = std::move(more)](error_code error, std::size_t) {
          if (!error) more ? more() : self->linger();
        });
  }

  void refuse(const Refusal& refusal) {
    prepare(site_.refusalWriter(refusal), false);
    write(&Connection::linger);
  }

  void prepare(Response response, bool keepAlive) {
    response_ = {static_cast<wire::status>(response.status), 11, std::move(response.body)};
    response_.set(wire::field::content_type, response.contentType);
    response_.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) response_.insert(name, value);
    response_.keep_alive(keepAlive);
    response_.prepare_payload();
    stream_.expires_after(site_.limiter.limits().timeout);
  }

  void write(void (Connection::*next)()) {
    wire::async_write(stream_, response_,
                      [self = shared_from_this(), next](error_code error, std::size_t) {
                        self->finishRequest();
                        // Assigning an empty body would keep its room while the connection idles.
                        std::ignore = std::exchange(self->response_, {});
                        if (!error) (*self.*next)();
                      });
  }

  void finishRequest() {
    if (std::exchange(underWay_, false)) --site_.requestsUnderWay;
  }

  // Closing with input unread resets the connection, and the peer would never see our answer.
  void linger() {
    error_code ignored;
    std::ignore = stream_.socket().shutdown(Socket::shutdown_send, ignored);
    stream_.expires_after(kLingerTimeMax);
    buffer_.clear();
    discard();
  }

  void discard() {
    stream_.async_read_some(buffer_.prepare(kHeaderBytesMax),
                            [self = shared_from_this()](error_code error, std::size_t) {
                              if (!error) self->discard();
                            });
  }

  int descriptor_;
  beast::basic_stream<asio::ip::tcp, Executor> stream_;
  asio::ip::address peer_;
  Site& site_;
  std::unique_ptr<Permit> permit_;
  Client direct_;
  std::optional<Client> forwarded_;
  beast::flat_buffer buffer_{kUnpooledBytesMax};
  std::optional<wire::request_parser<wire::string_body>> parser_;
  wire::response<wire::string_body> response_;
  bool bodyAdmitted_ = false;
  bool underWay_ = false;
  bool inParts_ = false;
};

}  // namespace

void serveConnection(Socket socket, Site& site) {
  error_code error;
  const auto peer = socket.remote_endpoint(error);
  if (!error) error = socket.set_option(asio::ip::tcp::no_delay(true), error);
  if (!error) std::make_shared<Connection>(std::move(socket), peer.address(), site)->start();
}

}  // namespace lavex::http
