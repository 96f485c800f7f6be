#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/network_v6.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <string_view>
#include <vector>

#include "api/http/connection_limiter.h"
#include "api/http/server.h"

// Private to the transport.
namespace lavex::http {

namespace asio = boost::asio;
// Each connection lives on one single-threaded loop, so nothing needs a strand.
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

// What all connections share.
struct Site {
  explicit Site(const ServerOptions& options);

  bool trusts(const asio::ip::address& peer) const;
  Client identify(const asio::ip::address& peer, std::string_view forwardedFor,
                  std::string_view forwardedProto) const;

  ConnectionLimiter limiter;
  // IPv4 ranges are held as IPv4-mapped ones.
  std::vector<asio::ip::network_v6> trustedProxies;
  Handler handler;
  RefusalWriter refusalWriter;
  std::atomic<std::size_t> requestsUnderWay = 0;
  std::atomic<bool> draining = false;
};

// Takes over an accepted socket, on its own loop.
void serveConnection(Socket socket, Site& site);

}  // namespace lavex::http
