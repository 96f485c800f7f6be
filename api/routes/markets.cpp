#include "api/app/admission.h"
#include "api/files/market_file.h"
#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/wire/analysis.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/price_impact.h"
#include "api/wire/requests.h"
#include "api/wire/terms.h"
#include "engine/exchange/wording.h"

namespace lavex::api {
namespace {

using json::Value;

MarketFilter marketFilterOf(Call& call) {
  const Query& query = call.input.query;
  MarketFilter filter{.search = query.text("search"),
                      .creator = query.id("creatorId"),
                      .phase = query.choice<Phase>("status", kPhases),
                      .tournament = query.id("tournamentId")};
  filter.order =
      query.choice<MarketOrder>("sort", names("newest", "active", "volume")).value_or(filter.order);
  if (const std::string topic = query.text("topic"); !topic.empty()) {
    filter.topic = topicNamed("topic", topic);
  }
  if (query.flag("following")) {
    require(call, Access::reader);
    filter.follower = call.identity.actor;
  }
  // An unlisted market stays in its creator's own list, and in its tournament's.
  const bool isOwnList = filter.creator != 0 && filter.creator == call.identity.actor;
  if (!isOwnList && filter.tournament == 0) filter.unlisted = false;
  if (query.flag("unlisted")) {
    require(call, Access::reader);
    if (!call.identity.viewer.seesAll()) refuseForbidden("only an admin may list unlisted markets");
    filter.unlisted = true;
  }
  return filter;
}

Reply listMarkets(Call& call) {
  const Query& query = call.input.query;
  const auto fetch = [filter = marketFilterOf(call), externalId = query.text("externalId"),
                      owner = externalIdOwner(call)](Queries& queries, PageRequest page) {
    if (externalId.empty()) return queries.markets(filter, page);
    return withExternalId(queries, Named::market, owner, externalId, &Queries::market);
  };
  const auto write = [hasHighlights = query.flag("highlights"), now = call.context.service.now()](
                         RecordWriter& records, const MarketPtr& market) {
    records.marketSummary(*market);
    if (hasHighlights) records.highlights(*market, now);
  };
  return answerPage(call, fetch, write);
}

Reply createMarket(Call& call) {
  const CreateMarket opening = co_await call.decode(readNewMarket);
  co_return co_await executeAndAnswer(call, opening, answerMarket);
}

Reply previewMarket(Call& call) {
  const CreateMarket opening = co_await call.decode(readNewMarket);
  bool isForPoints = false;
  const std::vector<Answers> answers = co_await call.read([&](Queries& queries) {
    std::vector<Answers> found;
    found.reserve(opening.indicators.size());
    for (const IndicatorDraft& draft : opening.indicators) {
      found.push_back(
          (draft.question != 0 ? queries.question(draft.question).terms : draft.terms).answers);
    }
    isForPoints = opening.currency != kCredits && queries.tournament(opening.currency).cap;
    return found;
  });
  co_return co_await call.compute([&] {
    const Price price = priceOpening(opening, answers);
    const Money deposit = isForPoints ? Money() : price.cost;
    return reply(
        [&](json::Writer& out) { writeOpening(out, price.after, price.liquidity, deposit); });
  });
}

Reply readMarketFile(Call& call) {
  return call.compute([&call] {
    const files::MarketFile file = files::parseUpload(call.input.request.body());
    return reply([&](json::Writer& out) {
      out.key("market").object([&] { writeNewMarket(out, file.market); });
      out.key("ignoredColumns").array(file.ignoredColumns);
      out.key("notes").array(file.notes);
    });
  });
}

Reply editMarket(Call& call) {
  const MarketPtr market = co_await call.market();
  const EditMarket edit = co_await call.decode([&](const Value& body) {
    MarketText text = market->listing->text;
    readMarketText(body, market->state->family(), text);
    EditMarket given{.market = market->id};
    if (body.find("title")) given.title = text.title;
    if (body.find("description")) given.description = text.description;
    if (body.find("topics")) given.topics = text.topics;
    if (body.find("latent")) given.latents = text.latents;
    if (body.find("regions")) given.ranges = text.ranges;
    if (body.find("total"))
      std::tie(given.totalName, given.totalTarget) = std::tie(text.totalName, text.totalTarget);
    return given;
  });
  co_return co_await executeAndAnswer(call, edit, answerMarket);
}

// Executes the command that `read` makes of the body, or says what deposit it would take.
template <class Read>
Reply deposit(Call& call, Read read) {
  bool dryRun = false;
  const Command command = co_await call.decode([&](const Value& body) {
    auto given = read(body);
    given.market = call.input.id();
    given.maxDeposit = body.optional("maxDeposit", &Value::credits);
    dryRun = body.flag("dryRun");
    return given;
  });
  if (!dryRun) {
    co_await call.execute(command);
    co_return co_await answerMarket(call, call.input.id());
  }
  const Receipt receipt = co_await call.preview(command);
  co_return co_await answer(call, [&](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).market(*queries.market(call.input.id()));
    writeDepositQuote(out, receipt.price);
  });
}

Reply addIndicator(Call& call) {
  const MarketPtr market = co_await call.market();
  co_return co_await deposit(call, [&](const Value& body) {
    AddIndicator addition{.proposal = body.optional("proposalId", readId).value_or(0)};
    if (addition.proposal == 0 || body.find("title") || body.find("questionId")) {
      addition.indicator = readIndicatorDraft(body);
      defaultLoading(addition.indicator->forecast, market->state->family());
    }
    return addition;
  });
}

Reply addLiquidity(Call& call) {
  return deposit(call, [](const Value& body) {
    return AddLiquidity{.liquidity = body.optional("liquidity", &Value::number),
                        .subsidy = body.optional("subsidy", &Value::credits),
                        .fromHouse = body.flag("fromHouse")};
  });
}

Reply requestFunding(Call& call) {
  co_await call.execute(RequestFunding{call.input.id()});
  co_return co_await answerMarket(call, call.input.id());
}

Reply closeMarket(Call& call) {
  co_await call.execute(CloseMarket{call.input.id()});
  co_return co_await answerMarket(call, call.input.id());
}

}  // namespace

Routes marketRoutes() {
  return {
      {"GET", "/v1/markets/{id}", Access::anyone,
       [](Call& call) { return answerMarket(call, call.input.id()); }},
      {"GET",
       "/v1/markets",
       Access::anyone,
       listMarkets,
       {"search", "status", "creatorId", "tournamentId", "topic", "following", "unlisted",
        "externalId", "sort", "highlights", "limit", "cursor"}},
      {"POST", "/v1/markets", Access::trader, createMarket},
      {"POST", "/v1/market-previews", Access::anyone, previewMarket},
      {"POST", "/v1/market-files", Access::anyone, readMarketFile},
      {"PATCH", "/v1/markets/{id}", Access::trader, editMarket},
      {"POST", "/v1/markets/{id}/indicators", Access::trader, addIndicator},
      {"POST", "/v1/markets/{id}/liquidity", Access::trader, addLiquidity},
      {"POST", "/v1/markets/{id}/funding-request", Access::trader, requestFunding},
      {"POST", "/v1/markets/{id}/close", Access::trader, closeMarket},
  };
}

}  // namespace lavex::api
