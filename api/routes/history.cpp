#include <algorithm>
#include <ranges>

#include "api/routes/answers.h"
#include "api/wire/names.h"
#include "api/wire/scores.h"
#include "api/wire/views.h"

// A market's past states, and how well they did.
namespace lavex::api {
namespace {

constexpr std::size_t kScoredPointsMax = 100;

Reply listHistory(Call& call) {
  const Detail detail =
      call.input.query.choice<Detail>("detail", names("latent", "prices")).value_or(Detail::prices);
  return call.study([&call, detail](Queries& queries) {
    const MarketPtr market = queries.market(call.input.id());
    PageRequest request = call.input.page();
    constexpr std::size_t kPricesPerPageMax = 100'000;
    request.limit = std::min(request.limit, kPricesPerPageMax / market->state->size());
    const Page<Moment> page = call.input.query.flag("spread")
                                  ? Page<Moment>{queries.sampledHistory(*market, request.limit)}
                                  : queries.history(market->id, request);
    return reply([&](json::Writer& out) {
      RecordWriter records(queries, out);
      writePage(out, page, [&](const Moment& moment) { records.historyPoint(moment, detail); });
    });
  });
}

// A closed question stays closed, so the versions with all open come first.
Moment lastWithAllOpen(Queries& queries, const Market& market) {
  const auto allOpen = [&](std::int64_t version) {
    return std::ranges::all_of(queries.stateAt(market.id, Version(version))->roster(),
                               &Indicator::isOpen);
  };
  const auto versions = std::views::iota(std::int64_t{2}, market.version.value() + 1);
  const std::int64_t last =
      1 + (std::ranges::partition_point(versions, allOpen) - versions.begin());
  return queries.history(market.id, {last, 1}).items.at(0);
}

Reply getMarketScores(Call& call) {
  return call.study([&call](Queries& queries) {
    const MarketPtr market = queries.market(call.input.id());
    if (market->phase < Phase::settling) {
      throw Refusal(Fault::conflict, "notSettled",
                    "a market is scored once every question is final");
    }
    const std::vector<Moment> moments = queries.sampledHistory(*market, kScoredPointsMax);
    const Moment closing = lastWithAllOpen(queries, *market);
    return reply([&](json::Writer& out) {
      const auto write = [&](const Moment& moment) {
        writeStateScore(out, moment.event,
                        scoring::scoreState(*moment.after, market->state->roster()));
      };
      out.key("opening").object([&] { write(moments.front()); });
      out.key("closing").object([&] { write(closing); });
      out.key("points").objects(moments, write);
    });
  });
}

}  // namespace

Routes historyRoutes() {
  return {
      {"GET",
       "/v1/markets/{id}/history",
       Access::anyone,
       listHistory,
       {"detail", "spread", "limit", "cursor"}},
      {"GET", "/v1/markets/{id}/scores", Access::anyone, getMarketScores},
  };
}

}  // namespace lavex::api
