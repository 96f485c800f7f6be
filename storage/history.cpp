#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "storage/paging.h"
#include "storage/queries.h"
#include "storage/rows.h"
#include "storage/state_cache.h"

// Queries of the log.
namespace lavex {
namespace {

// A position of up to this many trades is netted whole when it is sold. A longer one is netted
// from its last full sale, so that selling again and again costs the same each time.
constexpr std::int64_t kTradesAlwaysNetted = 64;

// Up to `count` events of a chain, from `newest` back, while their versions are above `version`.
std::vector<Event> chain(sql::Connection& connection, std::string_view link, Seq newest,
                         std::int64_t count, Version version = -1) {
  return selectAll<Event>(
      connection,
      fmt::format("WITH RECURSIVE chain (previous, payload, place) AS ("
                  "SELECT {0}, payload, 1 FROM events WHERE seq = $1 AND version > $3 UNION ALL "
                  "SELECT {0}, events.payload, place + 1 FROM chain JOIN events"
                  " ON events.seq = chain.previous WHERE place < $2 AND events.version > $3) "
                  "SELECT payload FROM chain ORDER BY place",
                  link),
      {newest, count, version});
}

// A page of a chain that starts at `newest`. A cursor must not lead into someone else's.
template <typename Belongs>
Page<Event> chainPage(sql::Connection& connection, std::string_view link, Seq newest,
                      PageRequest page, const Belongs& belongs) {
  std::vector<Event> events =
      chain(connection, link, page.cursor == 0 ? newest : Seq(page.cursor), rowsFor(page));
  if (page.cursor != 0 && (events.empty() || !belongs(events.front()))) {
    refuseCursor();
  }
  return pageOf(std::move(events), page, &Event::seq);
}

Page<Event> versionPage(sql::Connection& connection, Id market, PageRequest page) {
  return pageOf(selectAll<Event>(connection,
                                 "SELECT payload FROM events WHERE market = $1 AND version <> 0"
                                 " AND version <= $2 ORDER BY version DESC LIMIT $3",
                                 {market, topOf(page), rowsFor(page)}),
                page, &Event::version);
}

// A full page of the trades among the events that `read` pages through.
template <typename Read>
Page<Event> tradesAmong(PageRequest page, const Read& read) {
  if (page.sortKey) refuseCursor();
  Page<Event> trades{.next = page.cursor};
  do {
    Page<Event> events = read(PageRequest{trades.next, page.limit - trades.items.size()});
    for (Event& event : events.items) {
      if (event.is<Traded>()) trades.items.push_back(std::move(event));
    }
    trades.next = events.next;
  } while (trades.next != 0 && trades.items.size() < page.limit);
  return trades;
}

}  // namespace

Page<Event> Queries::ledger(Id account, Id currency, PageRequest page) {
  const Seq newest =
      rows::wallet(connectionFor(currency), account, currency).value_or(Wallet()).lastEntry;
  return chainPage(*connection_, "previous_entry", newest, page, [&](const Event& event) {
    return event.isEntry() && event.account == account && event.currency == currency;
  });
}

Page<Moment> Queries::trades(Id market, Id account, PageRequest page, Id currency) {
  requireMarket(market);
  Page<Event> events = tradesAmong(page, [&](PageRequest part) {
    if (account == 0) return versionPage(*connection_, market, part);
    if (market == 0) return ledger(account, currency, part);
    const Seq newest = holding(market, account).value_or(Holding()).lastTrade;
    return chainPage(*connection_, "previous_trade", newest, part, [&](const Event& event) {
      return event.is<Traded>() && event.account == account && event.market == market;
    });
  });
  return {moments(std::move(events.items)), events.next};
}

Page<Moment> Queries::history(Id market, PageRequest page) {
  requireMarket(market);
  Page<Event> events =
      pageOf(selectAll<Event>(*connection_,
                              "SELECT payload FROM events WHERE market = $1 AND version <> 0"
                              " AND version >= $2 ORDER BY version LIMIT $3",
                              {market, page.cursor, rowsFor(page)}),
             page, &Event::version);
  std::ranges::reverse(events.items);
  Page<Moment> found{moments(std::move(events.items)), events.next};
  std::ranges::reverse(found.items);
  return found;
}

std::vector<Moment> Queries::sampledHistory(const Market& market, std::size_t count) {
  requireBetween("limit", static_cast<double>(count), 1, kPageSizeMax);
  const std::int64_t points = std::min(market.version.value(), static_cast<std::int64_t>(count));
  std::vector<Event> events;
  for (std::int64_t point = 0; point < points; ++point) {
    const Version version = market.version - point * (market.version.value() - 1) /
                                                 std::max<std::int64_t>(points - 1, 1);
    events.push_back(
        std::move(versionsBetween(*connection_, market.id, version - 1, version).front()));
  }
  std::vector<Moment> sampled = moments(std::move(events));
  std::ranges::reverse(sampled);
  return sampled;
}

StatePtr Queries::stateAt(Id market, Version version) {
  requireMarket(market);
  return states_->at(*connection_, market, version);
}

Version Queries::versionAt(const Market& market, Time time) {
  requireMarket(market.id);
  const auto versions = std::views::iota(std::int64_t{1}, market.version.value() + 1);
  const auto hadBegun = [&](std::int64_t version) {
    return versionsBetween(*connection_, market.id, Version(version - 1), Version(version))
               .front()
               .at <= time;
  };
  return Version(static_cast<std::int64_t>(std::ranges::partition_point(versions, hadBegun) -
                                           versions.begin()));
}

Version Queries::dayOldVersion(const Market& market, Time now) {
  constexpr std::int64_t kHourMs = 60LL * 60 * 1000;
  // On the hour, so that the same state is asked for again while it is in the cache.
  const Time then((now.value() / kHourMs - 24) * kHourMs);
  if (market.changedAt <= then) return market.version;
  return market.listing->createdAt > then ? Version(1) : versionAt(market, then);
}

// `events` run newest first. This works from the oldest, so that each state is a short way from the
// one before.
std::vector<Moment> Queries::moments(std::vector<Event> events) {
  std::vector<Moment> found(events.size());
  for (std::size_t index = events.size(); index-- > 0;) {
    Moment& moment = found[index];
    moment.event = std::move(events[index]);
    const Event& event = moment.event;
    const Moment* older = index + 1 < found.size() ? &found[index + 1] : nullptr;
    const bool follows = older != nullptr && older->event.market == event.market &&
                         older->event.version + 1 == event.version;
    moment.before = follows ? older->after : stateAt(event.market, event.version - 1);
    moment.after = stateAfter(moment.before, event);
  }
  return found;
}

Position Queries::position(const Market& market, const Holding& holding) {
  return positionSince(market, holding, 0);
}

Position Queries::positionToSell(const Market& market, const Holding& holding, double fraction) {
  // A resolution since that sale can have freed more of the trades before it.
  const bool skipsSold = fraction > 0 && holding.trades > kTradesAlwaysNetted &&
                         holding.soldOutVersion > market.finalVersion;
  return positionSince(market, holding, skipsSold ? holding.soldOutVersion : 0);
}

std::vector<Event> Queries::newestLegs(const Holding& holding, std::size_t count, Version after) {
  if (holding.lastLeg() == 0) return {};
  return chain(*connection_, "previous_trade - leg_gap", holding.lastLeg(),
               static_cast<std::int64_t>(count), after);
}

Position Queries::positionSince(const Market& market, const Holding& holding, Version version) {
  std::vector<Moment> listed = moments(newestLegs(holding, kTradesNettedMax, version));
  // The rule held just before the oldest trade listed, so what was paid in then bounds the rest.
  Position position{
      .paidIn = holding.legsPaidIn, .earlierLoss = holding.legsPaidIn, .shares = holding.shares};
  if (listed.empty()) return position;
  position.earlierLoss = listed.back().event.as<Traded>()->paidInBefore;
  // Consecutive legs cancel where they share a state, so the market's own stands for its version.
  if (listed.front().event.version == market.version) listed.front().after = market.state;
  for (Moment& moment : std::views::reverse(listed)) {
    auto& trade = std::get<Traded>(moment.event.fact);
    position.trades.push_back({{std::move(moment.before), std::move(moment.after), trade.liquidity},
                               std::move(trade.step),
                               trade.worstLoss,
                               trade.isSale() ? trade.reach : 0,
                               trade.paidInBefore,
                               trade.charge,
                               !trade.charge});
  }
  return position;
}

Seq Queries::lastSeq() { return Seq(connection_->integer("SELECT max(seq) FROM events")); }

std::vector<Event> Queries::eventsAfter(Seq seq, std::size_t limit) {
  return selectAll<Event>(connection(),
                          "SELECT payload FROM events WHERE seq > $1 ORDER BY seq LIMIT $2",
                          {seq, static_cast<std::int64_t>(limit)});
}

}  // namespace lavex
