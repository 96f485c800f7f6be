#include "api/http/server.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <deque>
#include <optional>
#include <thread>
#include <utility>

#include "api/http/site.h"
#include "api/log/log.h"

namespace lavex::http {
namespace {

using asio::ip::address;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto kDrainTimeMax = 10s;
// The end of that time, left for work in progress to finish and for its refusals to be sent.
constexpr auto kRefusingTime = 5s;

address parseAddress(const std::string& text) {
  error_code error;
  address parsed = asio::ip::make_address(text, error);
  if (error) throw std::runtime_error(fmt::format("'{}' is not an IP address", text));
  return parsed;
}

address unmapped(const address& peer) {
  if (peer.is_v4() || !peer.to_v6().is_v4_mapped()) return peer;
  return asio::ip::make_address_v4(asio::ip::v4_mapped, peer.to_v6());
}

asio::ip::address_v6 mapped(const address& peer) {
  return peer.is_v6() ? peer.to_v6() : asio::ip::make_address_v6(asio::ip::v4_mapped, peer.to_v4());
}

asio::ip::network_v6 parseRange(const std::string& text) {
  if (text.find('/') == std::string::npos) return {mapped(parseAddress(text)), 128};
  error_code error;
  const auto v4 = asio::ip::make_network_v4(text, error);
  if (!error) return {mapped(v4.address()), static_cast<unsigned short>(96 + v4.prefix_length())};
  error.clear();
  const auto v6 = asio::ip::make_network_v6(text, error);
  if (!error) return v6;
  throw std::runtime_error(
      fmt::format("'{}' is not a range of addresses such as 10.0.0.0/8", text));
}

std::string networkOf(const address& peer) {
  if (peer.is_v4()) return peer.to_string();
  auto bytes = peer.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes).to_string();
}

void allowManySockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

Site::Site(const ServerOptions& options) : limiter(options.limits) {
  for (const std::string& proxy : options.trustedProxies) {
    trustedProxies.push_back(parseRange(proxy));
  }
}

bool Site::trusts(const address& peer) const {
  return std::ranges::any_of(trustedProxies, [&](const asio::ip::network_v6& range) {
    return asio::ip::network_v6(mapped(peer), range.prefix_length()).network() == range.network();
  });
}

Client Site::identify(const address& peer, std::string_view forwardedFor,
                      std::string_view forwardedProto) const {
  address source = unmapped(peer);
  // Each proxy appends its own peer, so all that lies left of a stranger may be forged.
  while (trusts(source) && !forwardedFor.empty()) {
    const std::size_t start = forwardedFor.find_last_of(", ") + 1;
    error_code error;
    const address hop = asio::ip::make_address(std::string(forwardedFor.substr(start)), error);
    if (error) break;
    source = unmapped(hop);
    forwardedFor = forwardedFor.substr(0, start);
    forwardedFor = forwardedFor.substr(0, forwardedFor.find_last_not_of(", ") + 1);
  }
  return {networkOf(source), trusts(peer) && forwardedProto == "https"};
}

class Server::Loops {
 public:
  explicit Loops(const ServerOptions& options) : site(options) {
    for (unsigned i = 0; i < std::max(1U, std::thread::hardware_concurrency()); ++i) {
      contexts_.emplace_back(1);
    }
    const tcp::endpoint endpoint(parseAddress(options.host), options.port);
    try {
      acceptor.emplace(contexts_.front(), endpoint);
    } catch (const boost::system::system_error& error) {
      throw std::runtime_error(fmt::format("cannot listen on {} port {}: {}", options.host,
                                           options.port, error.code().message()));
    }
    timer_.emplace(contexts_.front());
    signals_.emplace(contexts_.front(), SIGINT, SIGTERM);
  }

  ~Loops() { acceptor.reset(); }

  void run() {
    signals_->async_wait([this](error_code, int) {
      logInfo("stopping");
      site.draining = true;
      acceptor->close();
      drain(std::chrono::steady_clock::now() + kDrainTimeMax);
    });
    accept();
    std::deque<std::jthread> threads;
    for (asio::io_context& context : contexts_) threads.emplace_back([&] { spin(context); });
  }

  Site site;
  std::optional<tcp::acceptor> acceptor;
  std::function<void()> refuseRest;

 private:
  static void spin(asio::io_context& context) {
    const auto work = asio::make_work_guard(context);
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception& error) {
        logError("connectionFailed", {{"error", error.what()}});
      }
    }
  }

  void accept() {
    const Executor executor = contexts_[accepted_++ % contexts_.size()].get_executor();
    acceptor->async_accept(executor, [this, executor](error_code error, Socket socket) {
      if (site.draining) return;
      if (error) {
        // Most likely out of descriptors, where trying again at once would only spin.
        logError("acceptFailed", {{"error", error.message()}});
        timer_->expires_after(100ms);
        timer_->async_wait([this](error_code) {
          if (!site.draining) accept();
        });
        return;
      }
      accept();
      asio::post(executor, [this, socket = std::move(socket)]() mutable {
        serveConnection(std::move(socket), site);
      });
    });
  }

  void drain(std::chrono::steady_clock::time_point deadline) {
    const auto now = std::chrono::steady_clock::now();
    if (refuseRest && now > deadline - kRefusingTime) std::exchange(refuseRest, nullptr)();
    if (site.requestsUnderWay == 0 || now > deadline) {
      for (asio::io_context& context : contexts_) context.stop();
      return;
    }
    timer_->expires_after(10ms);
    timer_->async_wait([this, deadline](error_code) { drain(deadline); });
  }

  std::deque<asio::io_context> contexts_;
  std::optional<asio::steady_timer> timer_;
  std::optional<asio::signal_set> signals_;
  std::size_t accepted_ = 0;
};

Server::Server(const ServerOptions& options) : loops_(std::make_unique<Loops>(options)) {
  allowManySockets();
}

Server::~Server() = default;

std::string Server::url() const {
  const tcp::endpoint endpoint = loops_->acceptor->local_endpoint();
  const std::string host = endpoint.address().to_string();
  return fmt::format("http://{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host,
                     endpoint.port());
}

std::size_t Server::connections() const { return loops_->site.limiter.connections(); }

void Server::run(Handler handler, RefusalWriter refusalWriter, std::function<void()> refuseRest) {
  loops_->refuseRest = std::move(refuseRest);
  loops_->site.handler = std::move(handler);
  loops_->site.refusalWriter = std::move(refusalWriter);
  loops_->run();
}

}  // namespace lavex::http
