#include "tools/cli/client/market_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "api/files/indicator_index.h"
#include "api/files/market_writer.h"
#include "api/files/text.h"
#include "api/wire/ids.h"
#include "tools/cli/client/manifold.h"

namespace lavex::client {

cli::Flags MarketFileFlags::after(cli::Flags own) {
  own.push_back({"--clip", &clip, "Keep probabilities this far from 0 and 1; 0.001 with --column"});
  return withColumnFlags(std::move(own), table);
}

MarketSource::MarketSource(const std::string& path, const MarketFileFlags& flags) {
  // A model's 0 or 1 is rounded. In a market file it is more likely a slip, and is refused.
  const double clip = flags.clip.value_or(flags.table.derived.empty() ? 0 : 0.001);
  requireBetween("--clip", clip, 0, 0.5);
  file_ = files::parseMarketFile(files::readBytes(path), flags.table, clip);
  if (std::vector<std::string> names = file_.ignoredColumns; !names.empty()) {
    std::ranges::transform(names, names.begin(), files::inQuotes);
    file_.notes.push_back(fmt::format("ignoring the column{} {}", names.size() > 1 ? "s" : "",
                                      fmt::join(names, ", ")));
  }
  printNotes(file_.notes);
}

void MarketSource::fetchManifoldRows(Client& api) {
  for (std::size_t index = 0; index < file_.rows.size(); ++index) {
    const files::RowSource& row = file_.rows[index];
    if (row.manifoldMarket.empty()) continue;
    try {
      IndicatorDraft mirror = manifoldIndicator(row.manifoldMarket, row.manifoldAnswer, api);
      IndicatorDraft& indicator = file_.market.indicators[index];
      mirror.forecast.loadings = indicator.forecast.loadings;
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
      move.indicators.push_back({indicator, draft.forecast});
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
