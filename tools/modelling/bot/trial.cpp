#include "tools/modelling/bot/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "api/files/labels.h"
#include "api/files/market_writer.h"
#include "api/files/table.h"
#include "api/files/workbook.h"

namespace lavex::bot {
namespace {

constexpr std::array kTrialColumns{"server",   "market",     "questionId", "title",
                                   "champion", "challenger", "outcome"};

// A yes/no question is written as its chance of YES alone, which `lavex score` reads too.
bool hasTwoAnswers(const Distribution& forecast) { return forecast.size() == 2; }

std::string forecastText(const Distribution& forecast) {
  return hasTwoAnswers(forecast) ? fmt::format("{:.9g}", forecast[kYes])
                                 : fmt::format("{:.9g}", fmt::join(forecast, "|"));
}

Distribution forecastIn(const files::Cell& cell) {
  if (cell.raw.find('|') == std::string_view::npos) {
    return {1 - cell.probability(), cell.probability()};
  }
  Distribution forecast;
  for (const std::string& part : files::listed(cell.raw, '|')) {
    forecast.push_back(files::Cell{part, cell.line, cell.column, cell.spelling}.probability());
  }
  return forecast;
}

// Other answers than YES and NO are counted from 1.
std::string outcomeText(const TrialEntry& entry) {
  if (!entry.outcome) return "";
  if (*entry.outcome == kLeftOut) return "NA";
  if (hasTwoAnswers(entry.champion)) return *entry.outcome == kYes ? "YES" : "NO";
  return std::to_string(*entry.outcome + 1);
}

std::optional<Category> outcomeIn(const files::Cell& cell, const Distribution& forecast) {
  if (cell.empty()) return std::nullopt;
  if (cell.missing()) return kLeftOut;
  if (hasTwoAnswers(forecast)) {
    const std::optional<bool> isYes = files::parseYesNo(cell.raw);
    if (!isYes) cell.refuse("is not YES, NO or NA");
    return *isYes ? kYes : kNo;
  }
  const std::int64_t answer = cell.integer();
  if (answer < 1 || answer > std::ssize(forecast)) cell.refuse("is not one of its answers");
  return static_cast<Category>(answer - 1);
}

std::pair<std::string, std::string> questionKey(const TrialEntry& entry) {
  return {entry.server, entry.question};
}

void addEvent(scoring::Forecasts& forecasts, const Distribution& forecast, Category outcome) {
  std::vector<scoring::Claim> claims(forecast.size());
  for (std::uint32_t answer = 0; answer < claims.size(); ++answer) {
    claims[answer] = {forecast[answer], std::cmp_equal(answer, outcome) ? 1.0 : 0.0, answer};
  }
  forecasts.add(claims);
}

}  // namespace

Trial readTrial(std::string_view bytes) {
  if (bytes.empty()) return {};
  const files::Table table(bytes, {.columns = {kTrialColumns.begin(), kTrialColumns.end()}});
  if (files::isZipArchive(bytes) || !std::ranges::equal(table.header(), kTrialColumns)) {
    files::refuseFile(fmt::format("this is not a trial, which is a CSV file with the columns {}",
                                  fmt::join(kTrialColumns, ", ")));
  }
  Trial trial;
  std::map<std::pair<std::string, std::string>, std::size_t> lines;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::size_t column) { return table.cell(row, column); };
    TrialEntry entry{cell(0).text(),           cell(1).text(),      cell(2).text(),
                     std::string(cell(3).raw), forecastIn(cell(4)), forecastIn(cell(5))};
    if (entry.challenger.size() != entry.champion.size()) {
      cell(5).refuse("has another number of answers than the champion");
    }
    entry.outcome = outcomeIn(cell(6), entry.champion);
    const auto [first, isNew] = lines.emplace(questionKey(entry), table.line(row));
    if (!isNew) cell(2).refuse(fmt::format("is on line {} already", first->second));
    trial.push_back(std::move(entry));
  }
  return trial;
}

std::string writeTrial(const Trial& trial) {
  files::TextRows rows;
  rows.reserve(trial.size() + 1);
  rows.emplace_back(kTrialColumns.begin(), kTrialColumns.end());
  for (const TrialEntry& entry : trial) {
    rows.push_back({entry.server, entry.market, entry.question, entry.title,
                    forecastText(entry.champion), forecastText(entry.challenger),
                    outcomeText(entry)});
  }
  return files::csvOf(rows);
}

void addEntries(Trial& trial, const std::vector<TrialEntry>& entries) {
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (std::size_t place = 0; place < trial.size(); ++place) {
    places[questionKey(trial[place])] = place;
  }
  for (const TrialEntry& entry : entries) {
    const auto [earlier, isNew] = places.emplace(questionKey(entry), trial.size());
    (isNew ? trial.emplace_back() : trial[earlier->second]) = entry;
  }
}

TrialResult resultOf(const Trial& trial) {
  TrialResult result;
  scoring::Forecasts champion;
  scoring::Forecasts challenger;
  for (const TrialEntry& entry : trial) {
    if (!entry.outcome) ++result.waiting;
    if (entry.outcome.value_or(kLeftOut) == kLeftOut) continue;
    addEvent(champion, entry.champion, *entry.outcome);
    addEvent(challenger, entry.challenger, *entry.outcome);
  }
  result.resolved = champion.size();
  if (result.resolved == 0) return result;
  const scoring::Losses championLosses = scoring::lossesOf(champion);
  const scoring::Losses challengerLosses = scoring::lossesOf(challenger);
  result.championBrier = scoring::mean(championLosses.brier);
  result.challengerBrier = scoring::mean(challengerLosses.brier);
  result.advantage = scoring::compare(challengerLosses, championLosses).brier;
  return result;
}

}  // namespace lavex::bot
