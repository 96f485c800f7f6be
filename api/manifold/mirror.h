#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "api/manifold/client.h"
#include "api/manifold/source_state.h"

namespace lavex {
class Service;
}

namespace lavex::api {

// Keeps mirrored questions in step with Manifold. With no base URL it calls nothing.
class Mirror {
 public:
  struct Observation {
    manifold::SourceState state;
    Time at = 0;
  };

  // An empty `baseUrl` turns polling and looking up off.
  Mirror(Service& service, const std::string& baseUrl, double pollSeconds);

  // By URL, slug or id. It blocks, so run it in Pool::fetching.
  manifold::Market lookUp(std::string_view reference);
  // What Manifold said about a question's source when it was last read.
  std::optional<Observation> lastObserved(const Question& question) const;
  void stop();

 private:
  struct ObservedMarket {
    manifold::Market market;
    Time at = 0;
  };

  void run(const std::stop_token& stop, std::chrono::duration<double> interval);
  std::map<std::string, std::vector<Id>> unfinishedByMarket();
  void poll(const std::string& market, const std::vector<Id>& questions);
  void fetchWeights(manifold::Market& market);
  void follow(const Question& question, const manifold::Market& market);
  void remember(manifold::Market market);

  Service& service_;
  std::optional<manifold::Client> client_;
  mutable std::mutex mutex_;
  std::map<std::string, ObservedMarket> observed_;
  std::jthread thread_;
};

}  // namespace lavex::api
