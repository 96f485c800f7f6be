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
  std::function<void(RecordWriter&, const Moment&)> writeItem;
};

// The head of a download, with what comes before its first row.
http::Response headOf(const Export& table, bool isJson) {
  // Without the byte order mark, spreadsheets guess another encoding.
  http::Response head{.body = isJson ? R"({"items":[)" : "\xEF\xBB\xBF"};
  head.headers.emplace_back(
      "Content-Disposition",
      fmt::format(R"(attachment; filename="{}.{}")", table.fileName, isJson ? "json" : "csv"));
  if (isJson) return head;
  head.contentType = "text/csv; charset=utf-8";
  SheetWriter sheet(head.body);
  for (const std::string& column : table.columns) sheet.text(column);
  sheet.endRow();
  return head;
}

std::string rowsOf(const Export& table, bool isJson, Queries& queries,
                   const std::vector<Moment>& moments) {
  std::string rows;
  SheetWriter sheet(rows);
  json::Writer out;
  RecordWriter records(queries, out);
  for (const Moment& moment : moments) {
    if (isJson) {
      out.object([&] { table.writeItem(records, moment); });
    } else {
      table.writeRow(sheet, queries, moment);
      sheet.endRow();
    }
  }
  return isJson ? out.take() : rows;
}

Reply sendExport(Call& call, const Export& table) {
  const bool isJson = call.input.query.choice<bool>("format", names("csv", "json")).value_or(false);
  http::Response part = headOf(table, isJson);
  std::int64_t cursor = 0;
  do {
    co_await call.sendPart(part);
    const bool isFirst = cursor == 0;
    cursor = co_await call.study([&](Queries& queries) {
      const Page<Moment> page = table.fetch(queries, cursor);
      part.body = rowsOf(table, isJson, queries, page.items);
      return page.next;
    });
    if (isJson && !isFirst && !part.body.empty()) part.body.insert(0, ",");
  } while (cursor != 0);
  if (isJson) part.body += "]}";
  co_return part;
}

void writeValueCell(SheetWriter& sheet, std::optional<double> value, const Answers& answers) {
  if (!value) return sheet.blank();
  answers.kind == AnswerKind::date ? sheet.time(Time(std::llround(*value))) : sheet.number(*value);
}

// `answer`, `from`, `to`, `shares` and `orderId`. Levels are named if `levels` has them.
void writeShareCells(SheetWriter& sheet, const TradeFacts& facts,
                     std::span<const std::string> levels) {
  std::pair<std::optional<double>, std::optional<double>> ends;
  std::string_view name;
  if (facts.answer && facts.answers.isYesNo()) {
    name = facts.answer->first == kYes ? "YES" : "NO";
  } else if (facts.answer) {
    ends = endsOf(*facts.answer, facts.answers);
    if (!levels.empty() && facts.answer->first == facts.answer->last)
      name = levels[facts.answer->first];
  }
  sheet.text(name);
  writeValueCell(sheet, ends.first, facts.answers);
  writeValueCell(sheet, ends.second, facts.answers);
  Money count;
  for (const auto& [question, shares] : facts.shares) {
    count += facts.sold ? Money::fromMicros(std::ranges::min(shares.micros)) : shares.most();
  }
  facts.shares.empty() ? sheet.blank() : sheet.amount(count);
  sheet.text(facts.order == 0 ? "" : idText(facts.order));
}

// A probability, the median of a number or date, or a probability for each answer of a choice.
void writeEstimateCells(SheetWriter& sheet, const Estimate& estimate, const Answers& answers) {
  if (answers.isYesNo()) return sheet.number(std::get<double>(estimate));
  if (!answers.isChoice()) return writeValueCell(sheet, std::get<Range>(estimate).median, answers);
  for (const double price : std::get<Distribution>(estimate)) sheet.number(price);
}

constexpr auto kHistoryTradeColumns =
    names("kind", "accountId", "questionId", "amount", "answer", "from", "to", "shares", "orderId");

std::vector<std::string> historyColumns(const View& view, const std::vector<Question>& questions) {
  std::vector<std::string> columns{"version", "time"};
  for (std::size_t i = 0; i < view.latents.size(); ++i) {
    const std::string suffix = i == 0 ? "" : fmt::format(" {}", i + 1);
    columns.insert(columns.end(), {"mean" + suffix, "sd" + suffix});
  }
  for (const ScenarioView& scenario : view.scenarios) columns.push_back(scenario.name);
  for (const Question& question : questions) {
    const QuestionTerms& terms = question.terms;
    if (!terms.answers.isChoice()) {
      columns.push_back(terms.title);
      continue;
    }
    for (const std::string& level : terms.levels) columns.push_back(terms.title + ": " + level);
  }
  columns.insert(columns.end(), kHistoryTradeColumns.begin(), kHistoryTradeColumns.end());
  return columns;
}

// `last` is the newest view, which sets the columns.
void writeHistoryRow(SheetWriter& sheet, const Moment& moment, const View& last) {
  const View view = moment.after->view(Detail::prices);
  sheet.number(moment.event.version.value());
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
    const auto* choice = std::get_if<Distribution>(&last.indicators[i].estimate);
    const std::size_t cells = choice != nullptr ? choice->size() : 1;
    if (i >= view.indicators.size()) {
      for (std::size_t cell = 0; cell < cells; ++cell) sheet.blank();
    } else if (const Indicator& held = moment.after->roster()[i];
               held.status >= Status::provisional && held.value == kLeftOut &&
               (!held.price || held.price->empty())) {
      for (std::size_t cell = 0; cell < cells; ++cell) sheet.text("NA");
    } else {
      writeEstimateCells(sheet, view.indicators[i].estimate, held.answers);
    }
  }
}

void writeHistoryTrade(SheetWriter& sheet, const Event& event, const Market& market,
                       const std::vector<Question>& questions) {
  const auto* trade = event.as<Traded>();
  if (trade == nullptr) {
    for (std::size_t i = 0; i < kHistoryTradeColumns.size(); ++i) sheet.blank();
    return;
  }
  const TradeFacts facts(*trade, *market.listing, market.state->roster());
  sheet.text(facts.kind);
  sheet.text(idText(event.account));
  sheet.text(facts.question == 0 ? "" : idText(facts.question));
  sheet.amount(tradeAmount(event));
  writeShareCells(sheet, facts, questions[facts.indicator.value_or(0)].terms.levels);
}

Export historyOf(Queries& queries, Id id) {
  const MarketPtr market = queries.market(id);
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
  const std::vector<Question> questions = queries.questionsOf(*market);
  return {fmt::format("market-{}-history", market->id), fetch, historyColumns(last, questions),
          [last, market, questions](SheetWriter& sheet, Queries&, const Moment& moment) {
            writeHistoryRow(sheet, moment, last);
            writeHistoryTrade(sheet, moment.event, *market, questions);
          },
          [](RecordWriter& records, const Moment& moment) {
            records.historyPoint(moment, Detail::prices);
          }};
}

Reply exportHistory(Call& call) {
  const Export table =
      co_await call.study([&](Queries& queries) { return historyOf(queries, call.input.id()); });
  co_return co_await sendExport(call, table);
}

constexpr auto kBetColumns = names("time", "marketId", "market", "version", "kind", "question",
                                   "stake", "cash", "answer", "from", "to", "shares", "orderId");

void writeTradeRow(SheetWriter& sheet, Queries& queries, const Moment& moment) {
  const Event& event = moment.event;
  const Traded& trade = *event.as<Traded>();
  const auto listing = queries.market(event.market)->listing;
  const TradeFacts facts(trade, *listing, moment.after->roster());
  const QuestionTerms question =
      facts.question == 0 ? QuestionTerms() : queries.termsAt(facts.question, event.seq);
  sheet.time(event.at);
  sheet.text(idText(event.market));
  sheet.text(listing->text.title);
  sheet.number(event.version.value());
  sheet.text(facts.kind);
  sheet.text(question.title);
  trade.isSale() ? sheet.blank() : sheet.amount(tradeAmount(event));
  trade.isSale() ? sheet.amount(tradeAmount(event)) : sheet.blank();
  writeShareCells(sheet, facts, question.levels);
}

Reply exportBets(Call& call) {
  const auto fetch = [account = call.identity.actor, currency = currencyAsked(call)](
                         Queries& queries, std::int64_t cursor) {
    return queries.trades(0, account, {cursor, kExportedTradesPerPart}, currency);
  };
  // An unknown tournament must be refused before the file's first part is sent.
  co_await call.read(
      [&](Queries& queries) { return queries.balance(call.identity.actor, currencyAsked(call)); });
  const Export table{
      "bets", fetch, {kBetColumns.begin(), kBetColumns.end()}, writeTradeRow, &RecordWriter::trade};
  co_return co_await sendExport(call, table);
}

}  // namespace

Routes exportRoutes() {
  return {
      {"GET", "/v1/markets/{id}/history/export", Access::anyone, exportHistory, {"format"}},
      {"GET", "/v1/me/bets/export", Access::reader, exportBets, {"format", "tournamentId"}},
  };
}

}  // namespace lavex::api
