#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "tools/bench/live_exchange.h"
#include "tools/bench/mixed_markets.h"

namespace lavex::bench {

// Names for the requests in route_probes.h, each with its id, API key or other text.
using Bindings = std::map<std::string, std::string>;

// An exchange that a crowd fills with markets of every family, trades, orders, comments,
// tournaments and answers. One market and one tournament are popular, and grow with the crowd. One
// regular trader has 20 bets in each of a page of markets, whatever the crowd's size.
class FilledExchange {
 public:
  // Every list gets at least `pageSize` items.
  FilledExchange(const std::string& database, std::size_t pageSize);

  // To `size` times the usual, which at a page of 50 is 100 accounts, 60 markets and 3,000 trades.
  void growTo(std::size_t size);
  // Until the portfolio and the leaderboard are full, since they would be quicker before.
  void awaitValuations();

  const std::string& url() const { return exchange_.url(); }
  const Bindings& bindings() const { return bindings_; }

 private:
  std::string post(const std::string& key, const std::string& path, const std::string& body = "{}");
  void signUp(const std::string& role);
  void trade(const std::string& key, const MixedMarket& market, std::size_t seed);
  void addRegular();
  void addCommunity(const std::vector<std::string>& newcomers);
  void settle(const MixedMarket& market);

  LiveExchange exchange_;
  std::size_t pageSize_;
  std::size_t size_ = 0;
  std::vector<std::string> crowd_;
  // Those that are open. The first is the popular one.
  std::vector<MixedMarket> markets_;
  Bindings bindings_;
};

}  // namespace lavex::bench
