#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "tools/bench/scratch.h"
#include "tools/cli/client/client.h"

namespace lavex::bench {

// A POST, or a GET if it has no body.
struct Shot {
  std::string path;
  std::string body;
  std::string apiKey;
  // One more header line, such as "X-Lavex-Page: 1".
  std::string header;
};

struct LoadResult {
  double perSecond = 0;
  double medianSeconds = 0;
  double p99Seconds = 0;
  // Answers other than 2xx, which `perSecond` leaves out.
  double refused = 0;
};

// A run of wrk on one thread, which sends its shots in turn. It starts at once. Each connection
// waits `pauseMs` before each request.
class Load {
 public:
  Load(const std::string& url, const std::vector<Shot>& shots, int connections, int seconds,
       int pauseMs = 0);
  LoadResult finish();

 private:
  ScratchFolder folder_;
  Process wrk_;
};

// The command line's client, for requests that a benchmark spells out as JSON.
class JsonClient {
 public:
  explicit JsonClient(const client::Connection& connection) : client_(connection) {}

  nlohmann::json get(const std::string& path);
  nlohmann::json post(const std::string& path, const nlohmann::json& body);

 private:
  client::Client client_;
};

// A real `lavex serve` on loopback, with real flushes.
class LiveExchange {
 public:
  // An empty `database` is a new SQLite file.
  explicit LiveExchange(std::string database = {},
                        const std::vector<std::string>& flags = {"--no-rate-limit"});

  const std::string& url() const { return url_; }
  pid_t processId() const { return server_->id(); }
  JsonClient clientWith(const std::string& apiKey) const;
  JsonClient& admin() { return *admin_; }
  // Returns its path, "/v1/markets/12".
  std::string openMarket(std::size_t indicators, const std::string& tournament = {});
  // The API keys of that many new accounts.
  std::vector<std::string> openAccounts(std::size_t count);
  // Throws if any request was refused.
  LoadResult measure(const std::vector<Shot>& shots, int connections, int seconds) const;
  // Sends `shots` on four connections, a second at a time, for as long as `work` takes. Returns the
  // 99th percentile of the worst second.
  double worstP99While(const std::vector<Shot>& shots, const std::function<void()>& work) const;
  void awaitStatus(const std::string& marketPath, const std::string& status);

 private:
  ScratchFolder folder_;
  std::unique_ptr<Process> server_;
  std::string url_;
  std::unique_ptr<JsonClient> admin_;
  int platforms_ = 0;
};

// Like an election, as the API takes them.
nlohmann::json evenIndicators(std::size_t count);
// A different small drag for each account, as the body `more` plus a move.
std::vector<Shot> dragShots(const std::string& path, const std::vector<std::string>& apiKeys,
                            const nlohmann::json& more);

}  // namespace lavex::bench
