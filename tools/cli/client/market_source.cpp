#include "tools/cli/client/market_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "api/files/indicator_index.h"
#include "api/files/market_writer.h"
#include "api/files/text.h"
#include "api/wire/ids.h"
#include "tools/cli/client/manifold.h"

namespace lavex::client {
namespace {

// The row's forecast, with each distribution in the order of the question's own levels.
Forecast inOrderOf(const QuestionTerms& question, const IndicatorDraft& row, std::size_t line) {
  const std::vector<std::string>& listed = row.terms.levels;
  Forecast forecast = row.forecast;
  const auto reorder = [&](Estimate& estimate) {
    auto* given = std::get_if<Distribution>(&estimate);
    if (given == nullptr) return;
    if (std::ssize(*given) != question.answers.categories()) {
      files::refuseFile(fmt::format(
          "line {}: the distribution has {} probabilities, but the question has {} answers", line,
          given->size(), question.answers.categories()));
    }
    if (listed.empty() || question.levels.empty()) return;
    Distribution ordered;
    for (const std::string& level : question.levels) {
      const auto found = std::ranges::find(listed, files::labelKey(level), files::labelKey);
      if (found == listed.end()) {
        files::refuseFile(fmt::format("line {}: the question's answer {} is missing", line,
                                      files::inQuotes(level)));
      }
      ordered.push_back((*given)[found - listed.begin()]);
    }
    *given = ordered;
  };
  if (forecast.overall) reorder(*forecast.overall);
  std::ranges::for_each(forecast.byScenario, reorder);
  // A choice's loading is the other way round if the file lists its answers from the high end.
  const auto placeOf = [&](const std::string& level) {
    return std::ranges::find(listed, files::labelKey(level), files::labelKey) - listed.begin();
  };
  if (!listed.empty() && !question.levels.empty() &&
      placeOf(question.levels.front()) > placeOf(question.levels.back())) {
    for (double& loading : forecast.loadings) loading = -loading;
  }
  return forecast;
}

}  // namespace

cli::Flags MarketFileFlags::after(cli::Flags own) {
  own.push_back({"--clip", &clip, "Keep probabilities this far from 0 and 1; 0.001 with --column"});
  return withColumnFlags(std::move(own), table);
}

MarketSource::MarketSource(const std::string& path, const MarketFileFlags& flags,
                           const std::string& name)
    : folder_(std::filesystem::path(path).parent_path()) {
  // A model's 0 or 1 is rounded. In a market file it is more likely a slip, and is refused.
  const double clip = flags.clip.value_or(flags.table.derived.empty() ? 0 : 0.001);
  requireBetween("--clip", clip, 0, 0.5);
  file_ = files::parseMarketFile(files::readBytes(path), flags.table, clip);
  if (std::vector<std::string> names = file_.ignoredColumns; !names.empty()) {
    std::ranges::transform(names, names.begin(), files::inQuotes);
    file_.notes.push_back(fmt::format("ignoring the column{} {}", names.size() > 1 ? "s" : "",
                                      fmt::join(names, ", ")));
  }
  for (std::string& note : file_.notes) note.insert(0, name.empty() ? "" : name + ": ");
  printNotes(file_.notes);
}

void MarketSource::fetchManifoldRows(Client& api, bool hasOneLatent) {
  for (std::size_t index = 0; index < file_.rows.size(); ++index) {
    const files::RowSource& row = file_.rows[index];
    if (row.manifoldMarket.empty()) continue;
    // Saved JSON is looked for in the working folder, and then beside the market file.
    const std::filesystem::path beside = folder_ / row.manifoldMarket;
    std::error_code unreadable;
    const bool isBeside = !std::filesystem::exists(row.manifoldMarket, unreadable) &&
                          std::filesystem::is_regular_file(beside, unreadable);
    try {
      IndicatorDraft mirror = manifoldIndicator(isBeside ? beside.string() : row.manifoldMarket,
                                                row.manifoldAnswer, api);
      IndicatorDraft& indicator = file_.market.indicators[index];
      if (!hasOneLatent || !indicator.forecast.loadings.empty()) {
        mirror.forecast.loadings = indicator.forecast.loadings;
      }
      mirror.weight = indicator.weight;
      indicator = std::move(mirror);
    } catch (const Refusal& refusal) {
      throw onLine(index, refusal);
    }
  }
}

void MarketSource::requireLatentOf(const ShownMarket& running) const {
  const auto listed = [](std::vector<std::string> names) {
    std::ranges::transform(names, names.begin(), files::labelKey);
    return fmt::format("{}", fmt::join(names, ", "));
  };
  std::vector<std::string> names = running.factorNames;
  for (const ScenarioView& scenario : running.view.scenarios) names.push_back(scenario.name);
  const std::string own =
      listed(files::scenarioNames(market())) + listed(files::factorNames(market()));
  if (!own.empty() && own != listed(names)) {
    files::refuseFile(
        fmt::format("the file has columns for ({}), but the market has ({}), in that order", own,
                    listed(names)));
  }
}

StateMove MarketSource::stateMoveFor(const ShownMarket& running) const {
  requireLatentOf(running);
  const files::IndicatorIndex index(running.questions);
  StateMove move;
  for (std::size_t row = 0; row < file_.rows.size(); ++row) {
    const IndicatorDraft& draft = market().indicators[row];
    const bool byId = draft.question != Id{};
    const std::string name = byId ? api::idText(draft.question) : draft.terms.title;
    const std::size_t indicator = index.at({name, line(row), byId ? "questionId" : "title"}, byId);
    if (running.questions[indicator].status == Status::open) {
      move.indicators.push_back(
          {indicator, inOrderOf(running.questions[indicator].terms, draft, line(row))});
    }
  }
  if (file_.hasWeights) move.weights = std::get<ScenarioTerms>(market().latent).weights;
  return move;
}

Refusal MarketSource::located(const Refusal& refusal) const {
  constexpr std::string_view kList = "indicators[";
  const std::string& field = refusal.field();
  const std::size_t at = field.find(kList);
  if (at == std::string::npos) return refusal;
  std::size_t index = 0;
  std::from_chars(&field[at + kList.size()], field.data() + field.size(), index);
  return onLine(index, refusal);
}

Refusal MarketSource::onLine(std::size_t indicator, const Refusal& refusal) const {
  return {refusal.fault(), refusal.code(),
          fmt::format("line {}: {}", line(indicator), refusal.what())};
}

}  // namespace lavex::client
