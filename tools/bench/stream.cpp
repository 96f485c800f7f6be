#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <chrono>
#include <deque>
#include <nlohmann/json.hpp>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"

namespace lavex::bench {
namespace {

namespace asio = boost::asio;

class Subscriber {
 public:
  using Listener = std::function<void(std::string_view)>;

  Subscriber(asio::io_context& context, const std::string& url, const nlohmann::json& request)
      : socket_(context) {
    const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
    socket_.next_layer().connect({asio::ip::address_v4::loopback(), port});
    socket_.handshake("127.0.0.1", "/v1/stream");
    socket_.write(asio::buffer(request.dump()));
  }

  void listen(Listener listener) {
    socket_.async_read(buffer_, [this, listener = std::move(listener)](
                                    boost::system::error_code error, std::size_t size) mutable {
      dropped = error.failed();
      if (dropped) return;
      listener({static_cast<const char*>(buffer_.data().data()), size});
      buffer_.clear();
      listen(std::move(listener));
    });
  }

  bool dropped = false;

 private:
  boost::beast::websocket::stream<asio::ip::tcp::socket, false> socket_;
  boost::beast::flat_buffer buffer_;
};

// Parsing whole messages would take more of the machine than sending them does. 0 if absent.
double numberAfter(std::string_view message, std::string_view key) {
  const std::size_t place = message.find(key);
  return place == std::string_view::npos
             ? 0
             : std::stod(std::string(message.substr(place + key.size(), 20)));
}

double epochSeconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Just before an update, a subscriber is as far behind as the state it holds is old.
Subscriber::Listener recordLags(std::vector<double>& lags, const double& startedAt) {
  return [&lags, &startedAt, heldSince = 0.0](std::string_view message) mutable {
    const double changedAt = numberAfter(message, R"("at":)") / 1000;
    if (changedAt < startedAt) return;
    lags.push_back(epochSeconds() - std::max(heldSince, startedAt));
    heldSince = changedAt;
  };
}

// `version` only advances while no event is missing.
Subscriber::Listener followVersions(double& version) {
  return [&version](std::string_view message) {
    if (numberAfter(message, R"("version":)") == version + 1) ++version;
  };
}

void measureStream(Report& report) {
  using std::chrono::seconds;
  if (!findProgram("wrk")) return report.skip("all", "wrk is absent");
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  LiveExchange exchange;
  const std::string market = exchange.openMarket(51);
  const auto bets =
      dragShots(market + "/bets", exchange.openAccounts(report.quick() ? 10 : 1000), {});
  asio::io_context context(1);
  std::deque<Subscriber> subscribers;
  const auto subscribe = [&](const char* channel) -> Subscriber& {
    const nlohmann::json request = {{"type", "subscribe"},
                                    {"channel", channel},
                                    {"marketId", market.substr(market.rfind('/') + 1)}};
    return subscribers.emplace_back(context, exchange.url(), request);
  };
  const int watchers = report.quick() ? 20 : 5000;
  std::vector<double> lags;
  double startedAt = std::numeric_limits<double>::infinity();
  for (int i = 0; i < watchers; ++i) subscribe("state").listen(recordLags(lags, startedAt));
  std::vector<double> versions(10, 1);
  for (double& version : versions) subscribe("events").listen(followVersions(version));
  Subscriber& stalled = subscribe("events");
  context.run_for(seconds(1));

  const int duration = report.quick() ? 1 : 12;
  Load load(exchange.url(), bets, 64, duration);
  startedAt = epochSeconds();
  context.run_for(seconds(duration));
  const double betsPerSecond = load.finish().perSecond;
  stalled.listen([](std::string_view) {});
  context.run_for(seconds(1));

  std::ranges::sort(lags);
  const double last = exchange.admin().get(market).at("version");
  report.add({"bets while they watch", betsPerSecond, "/s"});
  report.add({.name = fmt::format("{} state subscribers' lag, 99th percentile", watchers),
              .value = lags.at(lags.size() * 99 / 100),
              .atMost = 0.5});
  report.add({"updates to each", static_cast<double>(lags.size()) / watchers / duration, "/s"});
  report.add({.name = "full feeds that got every event in order",
              .value = static_cast<double>(std::ranges::count(versions, last)),
              .unit = "of 10",
              .atLeast = 10});
  report.add({.name = "subscribers dropped for not reading",
              .value = stalled.dropped ? 1.0 : 0.0,
              .unit = "of 1",
              .atLeast = 1});
}

const Suite kStreamSuite("stream", "WebSocket subscribers while bets flow", measureStream);

}  // namespace
}  // namespace lavex::bench
