#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "storage/paging.h"
#include "storage/queries.h"
#include "storage/rows.h"
#include "storage/selection.h"

// The list of markets. Bets reorder it by activity and by volume, so its later pages keep the order
// that held at the first, which the log can tell.
namespace lavex {
namespace {

// Past this many events since the first page, markets are taken in their present order. None is
// then repeated, but one that has moved up to an earlier page is passed over.
constexpr std::int64_t kReorderingEventsMax = 50'000;
// The commonest topics are found among this many of the newest uses, so the cost does not grow.
constexpr std::int64_t kTopicUsesReadMax = 2000;
constexpr std::size_t kTopicsListedMax = 50;

using SortValues = std::map<Id, std::int64_t>;

void applyFilter(Selection& selection, const MarketFilter& filter) {
  if (filter.creator != 0) selection.where("creator = {}", filter.creator);
  if (filter.tournament != 0) selection.where("currency > 0 AND currency = {}", filter.tournament);
  if (filter.phase) selection.where("phase = {}", static_cast<std::int64_t>(*filter.phase));
  if (filter.unlisted) selection.where(*filter.unlisted ? "unlisted = 1" : "unlisted = 0");
  if (!filter.topic.empty()) {
    selection.where("id IN (SELECT market FROM market_topics WHERE topic = {})", filter.topic);
  }
  if (filter.follower != 0) {
    selection.where(
        "id IN (SELECT market FROM market_follows WHERE account = {} UNION"
        " SELECT market FROM topic_follows JOIN market_topics USING (topic) WHERE account = {})",
        filter.follower, filter.follower);
  }
  selection.whereWords(filter.search);
}

// Takes the times of change back to what they were after the event `seq`.
void rewindActivity(sql::Connection& connection, Seq seq, SortValues& values) {
  connection.query(
      "SELECT (SELECT payload FROM events WHERE market = moved.market AND version <> 0"
      " AND version = moved.earliest - 1) FROM (SELECT market, min(version) AS"
      " earliest FROM events WHERE seq > $1 AND version > 0 GROUP BY market) AS moved"
      " WHERE earliest > 1",
      {seq}, [&](const sql::Row& row) {
        const auto event = decodeStored<Event>(row.bytes(0));
        if (values.contains(event.market)) values[event.market] = event.at.value();
      });
}

// Takes the volumes back likewise.
void rewindVolume(sql::Connection& connection, Seq seq, SortValues& values) {
  connection.query("SELECT market, payload FROM events WHERE seq > $1 AND version > 0", {seq},
                   [&](const sql::Row& row) {
                     const auto value = values.find(Id(row.integer(0)));
                     if (value == values.end()) return;
                     const auto event = decodeStored<Event>(row.bytes(1));
                     const auto* trade = event.as<Traded>();
                     if (trade != nullptr && !trade->isSale())
                       value->second -= trade->worstLoss.micros();
                   });
}

Page<Id> sortedMarkets(sql::Connection& connection, const Viewer& viewer,
                       const MarketFilter& filter, PageRequest page, Seq lastSeq) {
  const std::int64_t count = rowsFor(page, Keyed::bySortValue);
  const SortKey start =
      page.sortKey.value_or(SortKey{std::numeric_limits<std::int64_t>::max(), lastSeq});
  if (start.asOf < 0 || start.asOf > lastSeq) refuseCursor();
  const bool byActivity = filter.order == MarketOrder::active;
  const std::string_view column = byActivity ? "changed_at" : "volume";
  const auto select = [&](std::int64_t most, std::string_view test, const auto&... parameters) {
    Selection selection(fmt::format("SELECT id, {} FROM markets JOIN listings USING (id)", column),
                        viewer);
    applyFilter(selection, filter);
    // The sum keeps the database from reading in order of id.
    selection.where("id + 0 <= {}", idCreatedBy(start.asOf));
    selection.where(test, parameters...);
    SortValues found;
    selection.query(connection, fmt::format("{} DESC, id DESC", column), most,
                    [&](const sql::Row& row) { found[Id(row.integer(0))] = row.integer(1); });
    return found;
  };

  SortValues values;
  if (start.asOf < lastSeq && lastSeq - start.asOf <= kReorderingEventsMax) {
    values = select(kReorderingEventsMax,
                    "id IN (SELECT market FROM events WHERE seq > {} AND version > 0)", start.asOf);
    (byActivity ? rewindActivity : rewindVolume)(connection, start.asOf, values);
  }
  // This leaves the values that were taken back.
  values.merge(select(count + std::ssize(values), fmt::format("({}, id) <= ({{}}, {{}})", column),
                      start.value, topOf(page)));

  std::vector<std::pair<std::int64_t, Id>> sorted;
  for (const auto& [id, value] : values) {
    if (std::pair(value, id) <= std::pair(start.value, Id(topOf(page))))
      sorted.emplace_back(value, id);
  }
  std::ranges::sort(sorted, std::greater());
  Page<Id> ids;
  for (const auto& [value, id] : sorted) {
    if (ids.items.size() == page.limit) {
      ids.next = id.value();
      ids.nextSortKey = {value, start.asOf};
      break;
    }
    ids.items.push_back(id);
  }
  return ids;
}

}  // namespace

Page<MarketPtr> Queries::markets(const MarketFilter& filter, PageRequest page) {
  if (filter.order != MarketOrder::newest) {
    return loaded(sortedMarkets(*connection_, viewer_, filter, page, lastSeq()), *this,
                  &Queries::market);
  }
  Selection selection("SELECT id FROM markets JOIN listings USING (id)", viewer_);
  applyFilter(selection, filter);
  return loaded(selection.newest(*connection_, "id", page), *this, &Queries::market);
}

std::vector<TopicUse> Queries::topics() {
  std::map<std::string, std::int64_t> counts;
  Selection("SELECT topic FROM market_topics JOIN listings ON id = market", viewer_)
      .query(*connection_, "market DESC", kTopicUsesReadMax,
             [&](const sql::Row& row) { ++counts[std::string(row.bytes(0))]; });
  std::vector<TopicUse> uses;
  uses.reserve(counts.size());
  for (const auto& [topic, markets] : counts) uses.push_back({topic, markets});
  std::ranges::stable_sort(uses, std::greater(), &TopicUse::markets);
  uses.resize(std::min(uses.size(), kTopicsListedMax));
  return uses;
}

}  // namespace lavex
