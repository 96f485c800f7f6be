#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <cctype>
#include <limits>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <stdexcept>

#include "tools/bench/bench.h"
#include "tools/bench/filled_exchange.h"
#include "tools/bench/postgres.h"
#include "tools/bench/route_probes.h"

// Every route and every page, beside the market list and as the exchange grows.
namespace lavex::bench {
namespace {

constexpr double kListRatioMax = 20;
constexpr double kListGrowthMax = 2;

// Sends probes to one exchange.
class Prober {
 public:
  explicit Prober(const FilledExchange& exchange) : exchange_(exchange) {}

  double secondsFor(const Probe& probe) {
    names_ = exchange_.bindings();
    names_["serial"] = std::to_string(++serial_);
    return send(probe).seconds;
  }

  nlohmann::json specification() {
    return nlohmann::json::parse(send({"GET /v1/openapi.json"}).body);
  }

 private:
  struct Answer {
    std::string body;
    double seconds = 0;
  };

  Answer send(const Probe& probe) {
    expanded(probe.needs);
    const std::string request = expanded(probe.request);
    const std::string method = request.substr(0, request.find(' '));
    const std::string url = exchange_.url() + request.substr(method.size() + 1);
    const std::string body = expanded(probe.body);
    std::vector<std::string> headers{"Content-Type: application/json", "Expect:"};
    const bool isBrowser = probe.sender == "browser";
    if (isBrowser) headers.emplace_back("X-Lavex-Page: 1");
    if (probe.sender.starts_with('$'))
      headers.push_back("Authorization: Key " + expanded(probe.sender));
    if (request == "GET /v1/stream") return {"", secondsOf([&] { openStream(); })};

    http::Fetcher& fetcher = isBrowser ? browser_ : program_;
    http::Fetched answer;
    const double seconds =
        secondsOf([&] { answer = fetcher.send(method.c_str(), url, headers, body); });
    if (answer.status != 200) {
      throw std::runtime_error(fmt::format("{} got {} {}", request, answer.status, answer.body));
    }
    return {std::move(answer.body), seconds};
  }

  void openStream() const {
    const std::string& url = exchange_.url();
    boost::asio::ip::tcp::iostream socket("127.0.0.1", url.substr(url.rfind(':') + 1));
    socket << "GET /v1/stream HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\n"
              "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
              "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
           << std::flush;
    std::string status;
    std::getline(socket, status);
    if (!status.starts_with("HTTP/1.1 101")) throw std::runtime_error("the stream got " + status);
  }

  // With each $name replaced.
  std::string expanded(std::string_view text) {
    const auto isLetter = [](unsigned char one) { return std::isalpha(one) != 0; };
    std::string result;
    for (std::size_t at = text.find('$'); at != std::string_view::npos; at = text.find('$')) {
      result += text.substr(0, at);
      text.remove_prefix(at + 1);
      const std::string name(text.begin(), std::ranges::find_if_not(text, isLetter));
      result += valueNamed(name);
      text.remove_prefix(name.size());
    }
    return result.append(text);
  }

  std::string valueNamed(const std::string& name) {
    if (names_.contains(name)) return names_[name];
    const auto fixture = std::ranges::find(fixtures(), std::string_view(name), &Fixture::name);
    if (fixture == fixtures().end()) throw std::runtime_error("nothing is named $" + name);
    const nlohmann::json value =
        nlohmann::json::parse(send(fixture->probe).body)
            .at(nlohmann::json::json_pointer(std::string(fixture->pointer)));
    return names_[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }

  static http::Fetcher newFetcher(bool keepsCookies) {
    return http::Fetcher({.timeout = std::chrono::seconds(120),
                          .bodyBytesMax = std::size_t{256} << 20,
                          .keepsCookies = keepsCookies});
  }

  const FilledExchange& exchange_;
  http::Fetcher program_ = newFetcher(false);
  http::Fetcher browser_ = newFetcher(true);
  Bindings names_;
  int serial_ = 0;
};

// "GET /v1/markets/*", from a probe's request or from a route of the OpenAPI document.
std::string routeShape(std::string_view request) {
  return std::regex_replace(std::string(request.substr(0, request.find('?'))),
                            std::regex(R"(\$\w+|\{\w+\})"), "*");
}

void listUnmeasuredRoutes(Report& report, const nlohmann::json& specification) {
  std::set<std::string> probed;
  for (const auto* probes : {&listProbes(), &otherProbes()}) {
    for (const Probe& probe : *probes) probed.insert(routeShape(probe.request));
  }
  for (const auto& [path, operations] : specification.at("paths").items()) {
    for (const auto& operation : operations.items()) {
      const std::string route = boost::to_upper_copy(operation.key()) + " " + path;
      if (operation.key() != "parameters" && !probed.contains(routeShape(route))) {
        report.skip(route, "unmeasured: it has no probe in tools/bench/route_probes.cpp");
      }
    }
  }
}

// In seconds, at each size of exchange.
struct Cost {
  double usual = std::numeric_limits<double>::infinity();
  double large = usual;
};

// The two sizes take turns, and the quickest try counts, so that other work on the machine does not
// pass for growth. A slow request is tried fewer times.
Cost costOf(const Probe& probe, Prober& usual, Prober& large, std::size_t tries) {
  constexpr double kPatienceSeconds = 0.5;
  Cost cost;
  double spent = 0;
  for (std::size_t tried = 0; tried < tries && (tried < 3 || spent < kPatienceSeconds); ++tried) {
    spent += secondsOf([&] {
      cost.usual = std::min(cost.usual, usual.secondsFor(probe));
      cost.large = std::min(cost.large, large.secondsFor(probe));
    });
  }
  return cost;
}

// By the name of a probe or a page. Those that fail are reported, and left out.
std::map<std::string, Cost> allCosts(Report& report, Prober& usual, Prober& large) {
  std::map<std::string, Cost> costs;
  for (const auto* probes : {&listProbes(), &otherProbes()}) {
    for (const Probe& probe : *probes) {
      const std::string name = probe.note.empty()
                                   ? std::string(probe.request)
                                   : fmt::format("{}, {}", probe.request, probe.note);
      try {
        costs.emplace(name, costOf(probe, usual, large, report.quick() ? 1 : 15));
      } catch (const std::exception& error) {
        report.skip(name, fmt::format("failed: {}", error.what()));
      }
    }
  }
  for (const PageLoad& page : pageLoads()) {
    const std::string name = fmt::format("page {}", page.address);
    const auto isTimed = [&](std::string_view one) { return costs.contains(std::string(one)); };
    if (!std::ranges::all_of(page.requests, isTimed)) {
      report.skip(name, "failed: one of its requests was not timed");
      continue;
    }
    Cost total{0, 0};
    for (const std::string_view request : page.requests) {
      const Cost& cost = costs.at(std::string(request));
      total = {total.usual + cost.usual, total.large + cost.large};
    }
    costs.emplace(name, total);
  }
  return costs;
}

// `newDatabase` gives the location of an empty one. The slowest requests are reported first.
void measureRoutesOn(Report& report, std::string_view label,
                     const std::function<std::string()>& newDatabase) {
  const std::size_t largeSize = report.quick() ? 2 : 10;
  const std::size_t pageSize = report.quick() ? 5 : 50;
  FilledExchange usual(newDatabase(), pageSize);
  FilledExchange large(newDatabase(), pageSize);
  usual.growTo(1);
  large.growTo(1);
  large.growTo(largeSize);
  if (!report.quick()) {
    usual.awaitValuations();
    large.awaitValuations();
  }
  Prober usualProber(usual);
  Prober largeProber(large);
  listUnmeasuredRoutes(report, usualProber.specification());
  const std::map<std::string, Cost> costs = allCosts(report, usualProber, largeProber);

  std::vector<std::pair<std::string, Cost>> slowest(costs.begin(), costs.end());
  std::ranges::sort(slowest, std::greater(), [](const auto& row) { return row.second.large; });
  const Cost& list = costs.at(std::string(kMarketListRequest));
  for (const auto& [name, cost] : slowest) {
    const bool isList =
        std::ranges::count(listProbes(), std::string_view(name), &Probe::request) > 0;
    const auto add = [&](std::string row, double value, std::string against, double baseline,
                         double most) {
      report.add({.name = std::move(row),
                  .value = value,
                  .baselineName = std::move(against),
                  .baseline = baseline,
                  .atMost = isList ? std::optional(most) : std::nullopt});
    };
    const std::string larger = fmt::format("  at {} times the size", largeSize);
    add(fmt::format("{}: {}", label, name), cost.usual, "the market list", list.usual,
        kListRatioMax);
    add(larger, cost.large, "the market list", list.large, kListRatioMax);
    add(larger, cost.large, "the usual size", cost.usual, kListGrowthMax);
  }
}

void measureRoutes(Report& report) {
  measureRoutesOn(report, "SQLite", [] { return std::string(); });
  if (!ScratchPostgres::isInstalled()) return report.skip("PostgreSQL", "it is not installed");
  ScratchPostgres postgres;
  measureRoutesOn(report, "PostgreSQL", [&] { return postgres.newDatabase(); });
}

const Suite kRoutesSuite("routes", "Every route and page, on an exchange that a crowd has filled",
                         measureRoutes);

}  // namespace
}  // namespace lavex::bench
