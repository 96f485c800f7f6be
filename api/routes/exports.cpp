#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/sheet.h"

// Whole histories as downloads, sent page by page so that their size does not matter.
namespace lavex::api {
namespace {

constexpr std::size_t kExportedPricesPerPart = 10'000;
constexpr std::size_t kExportedTradesPerPart = 200;

struct Export {
  std::string fileName;
  std::function<Page<Moment>(Queries&, std::int64_t cursor)> fetch;
  std::vector<std::string> columns;
  std::function<void(SheetWriter&, Queries&, const Moment&)> writeRow;
  std::function<void(json::Writer&, Queries&, const Moment&)> writeItem;
};

void sendExport(Call& call, Export table) {
  const bool isJson = call.query().choice<bool>("format", names("csv", "json")).value_or(false);
  // Without the byte order mark, spreadsheets guess another encoding.
  http::Response head{.body = isJson ? R"({"items":[)" : "\xEF\xBB\xBF"};
  head.headers.emplace_back(
      "Content-Disposition",
      fmt::format(R"(attachment; filename="{}.{}")", table.fileName, isJson ? "json" : "csv"));
  if (!isJson) {
    head.contentType = "text/csv; charset=utf-8";
    SheetWriter sheet(head.body);
    for (const std::string& column : table.columns) sheet.text(column);
    sheet.endRow();
  }
  const auto cursor = std::make_shared<std::int64_t>(0);
  const auto shared = std::make_shared<const Export>(std::move(table));
  call.respondInParts(std::move(head), [isJson, cursor, shared](Queries& queries,
                                                                std::string& part) {
    const Page<Moment> page = shared->fetch(queries, *cursor);
    SheetWriter sheet(part);
    for (const Moment& moment : page.items) {
      if (isJson) {
        if (*cursor != 0 || !part.empty()) part += ',';
        part += json::objectOf([&](json::Writer& out) { shared->writeItem(out, queries, moment); });
      } else {
        shared->writeRow(sheet, queries, moment);
        sheet.endRow();
      }
    }
    *cursor = page.next;
    if (isJson && page.next == 0) part += "]}";
    return page.next != 0;
  });
}

// A probability, or the median of a number or date.
void writeEstimateCell(SheetWriter& sheet, const Estimate& estimate, const Answers& answers) {
  if (answers.isYesNo()) return sheet.number(std::get<double>(estimate));
  const double median = std::get<Range>(estimate).median;
  answers.kind == AnswerKind::date ? sheet.time(std::llround(median)) : sheet.number(median);
}

std::vector<std::string> historyColumns(const View& view, const std::vector<Question>& questions) {
  std::vector<std::string> columns{"version", "time"};
  for (std::size_t i = 0; i < view.latents.size(); ++i) {
    const std::string suffix = i == 0 ? "" : fmt::format(" {}", i + 1);
    columns.insert(columns.end(), {"mean" + suffix, "sd" + suffix});
  }
  for (const ScenarioView& scenario : view.scenarios) columns.push_back(scenario.name);
  for (const Question& question : questions) columns.push_back(question.terms.title);
  return columns;
}

// `last` is the newest view, which sets the columns.
void writeHistoryRow(SheetWriter& sheet, const Moment& moment, const View& last) {
  const View view = moment.after->view(Detail::prices);
  sheet.number(moment.event.version);
  sheet.time(moment.event.at);
  for (const LatentView& latent : view.latents) {
    sheet.number(latent.mean);
    sheet.number(latent.sd);
  }
  for (const ScenarioView& column : last.scenarios) {
    const auto found = std::ranges::find(view.scenarios, column.name, &ScenarioView::name);
    found == view.scenarios.end() ? sheet.blank() : sheet.number(found->weight);
  }
  for (std::size_t i = 0; i < last.indicators.size(); ++i) {
    if (i >= view.indicators.size()) {
      sheet.blank();
    } else if (const Indicator& held = moment.after->roster()[i];
               held.status >= Status::provisional && held.value == kLeftOut) {
      sheet.text("NA");
    } else {
      writeEstimateCell(sheet, view.indicators[i].estimate, held.answers);
    }
  }
}

void exportHistory(Call& call) {
  call.study([&call](Queries& queries) {
    const MarketPtr market = queries.market(call.id());
    const View last = market->state->view(Detail::prices);
    const auto fetch = [market](Queries& later, std::int64_t cursor) {
      const std::size_t limit =
          std::min(kPageSizeMax, kExportedPricesPerPart / market->state->size());
      Page<Moment> page = later.history(market->id, {cursor, limit});
      // It ends where the market stood when it began, however fast bets arrive.
      if (std::erase_if(page.items, [&](const Moment& moment) {
            return moment.event.version > market->version;
          }) > 0) {
        page.next = 0;
      }
      return page;
    };
    sendExport(call, {fmt::format("market-{}-history", market->id), fetch,
                      historyColumns(last, queries.questionsOf(*market)),
                      [last](SheetWriter& sheet, Queries&, const Moment& moment) {
                        writeHistoryRow(sheet, moment, last);
                      },
                      [](json::Writer& out, Queries&, const Moment& moment) {
                        writeHistoryPoint(out, moment, Detail::prices);
                      }});
  });
}

void writeTradeRow(SheetWriter& sheet, Queries& queries, const Moment& moment) {
  const Event& event = moment.event;
  const Traded& trade = *event.as<Traded>();
  const auto listing = queries.market(event.market)->listing;
  sheet.time(event.at);
  sheet.text(idText(event.market));
  sheet.text(listing->text.title);
  sheet.number(event.version);
  sheet.text(tradeKind(trade));
  sheet.text(trade.indicator
                 ? queries.termsAt(listing->indicators[*trade.indicator].question, event.seq).title
                 : "");
  trade.isSale() ? sheet.blank() : sheet.amount(tradeAmount(event));
  trade.isSale() ? sheet.amount(tradeAmount(event)) : sheet.blank();
}

void exportBets(Call& call) {
  const auto fetch = [account = call.actor(), currency = currencyAsked(call)](Queries& queries,
                                                                              std::int64_t cursor) {
    return queries.trades(0, account, {cursor, kExportedTradesPerPart}, currency);
  };
  // A refusal must come before the file's first part.
  call.read([&call, fetch](Queries& queries) {
    queries.balance(call.actor(), currencyAsked(call));
    sendExport(call,
               {"bets",
                fetch,
                {"time", "marketId", "market", "version", "kind", "question", "stake", "cash"},
                writeTradeRow,
                [](json::Writer& out, Queries& queries, const Moment& moment) {
                  RecordWriter(queries, out).trade(moment);
                }});
  });
}

}  // namespace

Routes exportRoutes() {
  return {
      {"GET", "/v1/markets/{id}/history/export", Access::anyone, exportHistory, {"format"}},
      {"GET", "/v1/me/bets/export", Access::reader, exportBets, {"format", "tournamentId"}},
  };
}

}  // namespace lavex::api
