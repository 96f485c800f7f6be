#include "storage/price_history.h"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "engine/exchange/books.h"
#include "engine/exchange/mean_prices.h"
#include "storage/state_cache.h"

namespace lavex {
namespace {

constexpr std::int64_t kVersionsPerReadMax = 4096;

// The last week of trading of the questions that closed at one moment.
struct TradingWindow {
  std::vector<std::uint32_t> indicators;
  Time from = 0;
  Time to = 0;
  // The versions that held at its two ends.
  Version first = 0;
  Version last = 0;
};

// Takes those that closed first out of `pending`.
TradingWindow nextWindow(Queries& queries, const Market& market,
                         std::vector<std::uint32_t>& pending) {
  const auto firstWhere = [&](const auto& holds) -> Version {
    const auto versions = std::views::iota(std::int64_t{1}, market.version.value() + 1);
    const auto isEarlier = [&](std::int64_t version) { return !holds(Version(version)); };
    return Version(1) + (std::ranges::partition_point(versions, isEarlier) - versions.begin());
  };
  const auto timeOf = [&](Version version) {
    return versionsBetween(queries.connection(), market.id, version - 1, version).front().at;
  };
  const auto hasClosed = [](const State& state, std::uint32_t i) {
    return i < state.size() && !state.roster()[i].isOpen();
  };
  const Version closing = firstWhere(
      [&](Version version) { return hasClosed(*queries.stateAt(market.id, version), pending[0]); });
  TradingWindow window{.to = timeOf(closing)};
  window.last = std::max(closing, queries.versionAt(market, window.to));
  const StatePtr closed = queries.stateAt(market.id, window.last);
  const auto later =
      std::ranges::find_if_not(pending, [&](std::uint32_t i) { return hasClosed(*closed, i); });
  window.indicators.assign(pending.begin(), later);
  pending.erase(pending.begin(), later);

  const std::uint32_t oldest = std::ranges::min(window.indicators);
  const Version joining = firstWhere(
      [&](Version version) { return queries.stateAt(market.id, version)->size() > oldest; });
  window.from = std::clamp(timeOf(joining), window.to - kMeanPriceWindowMs, window.to);
  window.first = std::clamp(queries.versionAt(market, window.from), joining, closing);
  return window;
}

}  // namespace

std::vector<IndicatorPrice> settlementPrices(Database& database, const Market& market) {
  std::vector<IndicatorPrice> prices;
  for (std::vector pending = awaitingPrices(market.state->roster()); !pending.empty();) {
    TradingWindow window;
    StatePtr state;
    database.read([&](Queries& queries) {
      window = nextWindow(queries, market, pending);
      state = queries.stateAt(market.id, window.first);
    });
    MeanPrices means(window.indicators, window.from, window.to, window.last - window.first);
    means.add(state, window.from);
    for (Version done = window.first; done < window.last; done += kVersionsPerReadMax) {
      std::vector<Event> events;
      database.read([&](Queries& queries) {
        events = versionsBetween(queries.connection(), market.id, done,
                                 std::min(window.last, done + kVersionsPerReadMax));
      });
      for (const Event& event : events) means.add(state = stateAfter(state, event), event.at);
    }
    std::ranges::move(means.finish(), std::back_inserter(prices));
  }
  return prices;
}

}  // namespace lavex
