#include "api/http/websocket.h"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace lavex::http {
namespace {

namespace beast = boost::beast;
namespace websocket = beast::websocket;
using beast::error_code;

// A socket whose writes never wait: they join a bounded backlog, which goes out in one system
// call however many messages it holds.
class Outbox : public std::enable_shared_from_this<Outbox> {
 public:
  Outbox(Socket accepted, std::unique_ptr<Permit> permit)
      : socket(std::move(accepted)), permit_(std::move(permit)) {}

  template <class Buffers>
  std::size_t append(const Buffers& buffers) {
    const std::size_t size = asio::buffer_size(buffers);
    const std::size_t backlog = sending_.size() + waiting_.size();
    if (backlog > kBacklogBytesMax || !permit_->hold(backlog + size)) drop();
    if (!socket.is_open()) return size;
    waiting_.commit(asio::buffer_copy(waiting_.prepare(size), buffers));
    if (!std::exchange(flushing_, true)) {
      asio::post(socket.get_executor(), [self = shared_from_this()] { self->flush(); });
    }
    return size;
  }

  void drop() {
    error_code ignored;
    std::ignore = socket.close(ignored);
  }

  Socket socket;

 private:
  void flush() {
    sending_ = std::exchange(waiting_, {});
    permit_->hold(sending_.size());
    flushing_ = sending_.size() > 0;
    if (!flushing_) return;
    asio::async_write(socket, sending_.data(),
                      [self = shared_from_this()](error_code error, std::size_t) {
                        error ? self->drop() : self->flush();
                      });
  }

  std::unique_ptr<Permit> permit_;
  beast::flat_buffer waiting_;
  beast::flat_buffer sending_;
  bool flushing_ = false;
};

// An Outbox in the shape that Beast expects of a stream.
struct OutboxStream {
  using executor_type = Executor;

  Executor get_executor() const { return outbox->socket.get_executor(); }

  template <class Buffers, class Done>
  void async_read_some(const Buffers& buffers, Done&& done) {
    outbox->socket.async_read_some(buffers, std::forward<Done>(done));
  }
  template <class Buffers, class Done>
  void async_write_some(const Buffers& buffers, Done&& done) {
    const std::size_t size = outbox->append(buffers);
    asio::post(get_executor(),
               beast::bind_front_handler(std::forward<Done>(done), error_code(), size));
  }
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, error_code& error) {
    return outbox->socket.read_some(buffers, error);
  }
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers) {
    return outbox->socket.read_some(buffers);
  }
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, error_code& error) {
    error = {};
    return outbox->append(buffers);
  }
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers) {
    return outbox->append(buffers);
  }

  friend void beast_close_socket(OutboxStream& stream) { stream.outbox->drop(); }
  // WebSocket::close() follows, and waits on no peer that has stopped reading.
  template <class Done>
  friend void async_teardown(beast::role_type, OutboxStream& stream, Done&& done) {
    asio::post(stream.get_executor(),
               beast::bind_front_handler(std::forward<Done>(done), error_code()));
  }

  std::shared_ptr<Outbox> outbox;
};

class WebSocket final : public Channel, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(std::shared_ptr<Outbox> outbox, const Limits& limits)
      : executor_(outbox->socket.get_executor()), stream_(OutboxStream{std::move(outbox)}) {
    // Beast pings halfway through the idle time.
    stream_.set_option(websocket::stream_base::timeout{limits.timeout, 2 * limits.timeout, true});
    stream_.read_message_max(kSocketMessageBytesMax);
    stream_.auto_fragment(false);
    stream_.text(true);
  }

  void open(const beast::http::request<beast::http::string_body>& handshake, Response response) {
    stream_.async_accept(handshake, [self = shared_from_this(),
                                     upgrade = std::move(response.upgrade)](error_code error) {
      if (!error) self->read(upgrade(self));
    });
  }

  void send(Messages messages) override {
    asio::post(executor_, [self = shared_from_this(), messages = std::move(messages)] {
      error_code ignored;
      for (const std::string& message : *messages) {
        if (self->stream_.is_open()) self->stream_.write(asio::buffer(message), ignored);
      }
    });
  }

  void close() override {
    // In two steps, so that the outbox first hands the socket what was sent just before.
    asio::post(executor_, [self = shared_from_this()] {
      asio::post(self->executor_, [self] { self->stream_.next_layer().outbox->drop(); });
    });
  }

 private:
  // The pending read owns the receiver, so that is destroyed however reading ends.
  void read(Receiver receiver) {
    stream_.async_read(buffer_, [self = shared_from_this(), receiver = std::move(receiver)](
                                    error_code error, std::size_t size) mutable {
      if (error) return self->close();
      receiver({static_cast<const char*>(self->buffer_.data().data()), size});
      self->buffer_.clear();
      self->read(std::move(receiver));
    });
  }

  Executor executor_;
  websocket::stream<OutboxStream, false> stream_;
  beast::flat_buffer buffer_;
};

}  // namespace

void serveWebSocket(Socket socket, std::unique_ptr<Permit> permit, const Limits& limits,
                    const beast::http::request<beast::http::string_body>& handshake,
                    Response response) {
  auto outbox = std::make_shared<Outbox>(std::move(socket), std::move(permit));
  std::make_shared<WebSocket>(std::move(outbox), limits)->open(handshake, std::move(response));
}

}  // namespace lavex::http
