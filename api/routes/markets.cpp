#include "api/files/market_file.h"
#include "api/routes/answers.h"
#include "api/wire/analysis.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/requests.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

using json::Value;

void listMarkets(Call& call) {
  const Query& query = call.query();
  MarketFilter filter{.search = query.text("search"),
                      .creator = query.id("creatorId"),
                      .phase = query.choice<Phase>("status", kPhases),
                      .tournament = query.id("tournamentId")};
  filter.order =
      query.choice<MarketOrder>("sort", names("newest", "active", "volume")).value_or(filter.order);
  const auto fetch = [filter, externalId = query.text("externalId"), owner = externalIdOwner(call)](
                         Queries& queries, PageRequest page) {
    if (externalId.empty()) return queries.markets(filter, page);
    return withExternalId(queries, Named::market, owner, externalId, &Queries::market);
  };
  answerPage(call, fetch, [](RecordWriter& records, const MarketPtr& market) {
    records.marketSummary(*market);
  });
}

void createMarket(Call& call) { executeAndAnswer(call, call.decode(readNewMarket), answerMarket); }

void previewMarket(Call& call) {
  call.read([&call, opening = call.decode(readNewMarket)](Queries& queries) {
    std::vector<Answers> answers;
    answers.reserve(opening.indicators.size());
    for (const IndicatorDraft& draft : opening.indicators) {
      answers.push_back(
          (draft.question != 0 ? queries.question(draft.question).terms : draft.terms).answers);
    }
    const bool isForPoints =
        opening.currency != kCredits && queries.tournament(opening.currency).cap;
    call.compute([&call, opening, answers, isForPoints] {
      Price price = priceOpening(opening, answers);
      if (isForPoints) price.cost = Money();
      call.reply(
          [&](json::Writer& out) { writeOpening(out, price.after, price.liquidity, price.cost); });
    });
  });
}

void readMarketFile(Call& call) {
  call.compute([&call] {
    const files::MarketFile file = files::parseUpload(call.request().body());
    call.reply([&](json::Writer& out) {
      out.key("market").object([&] { writeNewMarket(out, file.market); });
      out.key("ignoredColumns").array(file.ignoredColumns);
    });
  });
}

void editMarket(Call& call) {
  call.withMarket([&call](const MarketPtr& market) {
    EditMarket edit = call.decode([&](const Value& body) {
      MarketText text = market->listing->text;
      readMarketText(body, market->state->family(), text);
      EditMarket given{.market = market->id};
      if (body.find("title")) given.title = text.title;
      if (body.find("description")) given.description = text.description;
      if (body.find("latent")) given.latents = text.latents;
      if (body.find("regions")) given.ranges = text.ranges;
      if (body.find("total"))
        std::tie(given.totalName, given.totalTarget) = std::tie(text.totalName, text.totalTarget);
      return given;
    });
    executeAndAnswer(call, std::move(edit), answerMarket);
  });
}

// Executes a command that takes a deposit, or says what that would be.
template <class Read>
void deposit(Call& call, const Read& read) {
  bool dryRun = false;
  Command command = call.decode([&](const Value& body) {
    auto given = read(body);
    given.market = call.id();
    given.maxDeposit = body.optional("maxDeposit", &Value::credits);
    dryRun = body.flag("dryRun");
    return given;
  });
  if (!dryRun) {
    return call.execute(std::move(command),
                        [&call](const Receipt&) { answerMarket(call, call.id()); });
  }
  call.preview(std::move(command), [&call](const Receipt& receipt) {
    call.answer([id = call.id(), due = receipt.price.cost](Queries& queries, json::Writer& out) {
      RecordWriter(queries, out).market(*queries.market(id));
      out.field("depositDue", due);
    });
  });
}

void addIndicator(Call& call) {
  call.withMarket([&call](const MarketPtr& market) {
    deposit(call, [&](const Value& body) {
      AddIndicator addition{.proposal = body.optional("proposalId", readId).value_or(0)};
      if (addition.proposal == 0 || body.find("title") || body.find("questionId")) {
        addition.indicator = readIndicatorDraft(body);
        defaultLoading(addition.indicator->forecast, market->state->family());
      }
      return addition;
    });
  });
}

void addLiquidity(Call& call) {
  deposit(call, [](const Value& body) {
    return AddLiquidity{.liquidity = body.optional("liquidity", &Value::number),
                        .subsidy = body.optional("subsidy", &Value::credits)};
  });
}

void closeMarket(Call& call) {
  call.execute(CloseMarket{call.id()}, [&call](const Receipt&) { answerMarket(call, call.id()); });
}

}  // namespace

Routes marketRoutes() {
  return {
      {"GET", "/v1/markets/{id}", Access::anyone,
       [](Call& call) { answerMarket(call, call.id()); }},
      {"GET",
       "/v1/markets",
       Access::anyone,
       listMarkets,
       {"search", "status", "creatorId", "tournamentId", "externalId", "sort", "limit", "cursor"}},
      {"POST", "/v1/markets", Access::trader, createMarket},
      {"POST", "/v1/market-previews", Access::anyone, previewMarket},
      {"POST", "/v1/market-files", Access::anyone, readMarketFile},
      {"PATCH", "/v1/markets/{id}", Access::trader, editMarket},
      {"POST", "/v1/markets/{id}/indicators", Access::trader, addIndicator},
      {"POST", "/v1/markets/{id}/liquidity", Access::trader, addLiquidity},
      {"POST", "/v1/markets/{id}/close", Access::trader, closeMarket},
  };
}

}  // namespace lavex::api
