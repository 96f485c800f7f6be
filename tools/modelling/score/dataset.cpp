#include "tools/modelling/score/dataset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/modelling/score/collector.h"
#include "tools/modelling/score/filter.h"
#include "tools/modelling/score/outcomes.h"

namespace lavex::score {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

// What the files of one dataset have in common.
struct Shared {
  const Layout& layout;
  Dataset dataset;
  Collector collector{dataset, !layout.event.empty()};
  Labels eventKeys;
  Labels groups;
  Labels forecasters;
  Labels options;
  // By event key: the event, and the outcome of its first row.
  std::vector<std::pair<std::uint32_t, double>> keyed;
  bool sawYes = false;
  bool isTimed = true;
};

std::vector<std::size_t> columnsIn(const files::Table& table, const std::string& list) {
  std::vector<std::size_t> columns;
  for (const std::string& name : listed(list)) columns.push_back(table.column(name));
  return columns;
}

class FileReader {
 public:
  FileReader(Shared& shared, const files::Table& table, const files::Table* outcomes,
             std::uint32_t file)
      : shared_(shared),
        layout_(shared.layout),
        table_(table),
        file_(file),
        sources_(sourcesIn(table, layout_)),
        outcomes_(table, outcomes, layout_),
        event_(columnsIn(table, layout_.event)),
        group_(columnsIn(table, layout_.group)),
        forecaster_(columnsIn(table, layout_.forecaster)),
        option_(columnsIn(table, layout_.option)),
        order_(layout_.order.empty() ? table.find({"date"}) : table.column(layout_.order)) {
    for (const std::string& condition : layout_.filters) filters_.emplace_back(condition, table);
    shared.isTimed = shared.isTimed && order_;
    const bool isRowPerEvent = event_.empty() && forecaster_.empty() && filters_.empty();
    shared.collector.expect(isRowPerEvent ? table.rows() : 0);
  }

  void read(const std::function<void(double)>& progress) {
    shared_.dataset.rows += table_.rows() + table_.emptyLines().size();
    for (const std::size_t line : table_.emptyLines()) {
      shared_.collector.skip({"the row", "is empty"}, {file_, static_cast<std::uint32_t>(line)});
    }
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (progress && row % 65536 == 0)
        progress(static_cast<double>(row) / static_cast<double>(table_.rows()));
      const Place place{file_, static_cast<std::uint32_t>(table_.line(row))};
      if (!std::ranges::all_of(filters_, [&](Filter& filter) { return filter.passes(row); })) {
        ++shared_.dataset.filteredOut;
      } else if (const Flaw flaw = readRow(row, place)) {
        shared_.collector.skip(flaw, place);
      }
    }
  }

 private:
  Flaw readRow(std::size_t row, Place place) {
    for (const auto* columns : {&event_, &forecaster_, &option_}) {
      for (const std::size_t column : *columns) {
        if (table_.raw(row, column).empty()) return {table_.header()[column], "is missing"};
      }
    }
    const files::Cell cell = outcomes_.of(row);
    const std::optional<double> outcome =
        outcomeValues_.of(cell, [this](const auto& given) { return valueOf(given); });
    if (!outcome) return {cell.column, cell.missing() ? "is missing" : unknownOutcome()};
    const std::optional<double> time = timeOf(row);
    if (!time) return {table_.header()[*order_], "is missing"};

    const std::uint32_t event = eventOf(row, place, *time, *outcome);
    const std::uint32_t option = option_.empty() ? 0 : shared_.options.idOf(table_, row, option_);
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      if (const Flaw flaw = sources_[source].read(row, probabilities_)) {
        shared_.collector.skip(flaw, place);
        continue;
      }
      const bool isNamed = probabilities_.size() > 1 || !layout_.winner.empty();
      claims_.resize(probabilities_.size());
      for (std::uint32_t at = 0; at < claims_.size(); ++at) {
        const double share = isNamed ? static_cast<double>(*outcome == option + at) : *outcome;
        claims_[at] = {probabilities_[at], share, option + at};
      }
      shared_.collector.add(forecasterOf(row, source), event, claims_, place);
    }
    return {};
  }

  // The option that won or, for a yes/no claim, its share.
  std::optional<double> valueOf(const files::Cell& cell) {
    if (cell.empty()) return std::nullopt;
    if (sources_[0].size() > 1) {
      const std::size_t option = sources_[0].optionNamed(cell);
      return option < sources_[0].size() ? std::optional<double>(option) : std::nullopt;
    }
    if (cell.missing()) return std::nullopt;
    if (!layout_.winner.empty()) return shared_.options.idOf(cell);
    const std::optional<double> share = shareIn(cell, layout_.yes);
    shared_.sawYes = shared_.sawYes || share == 1;
    return share;
  }

  std::string_view unknownOutcome() const {
    return sources_[0].size() > 1
               ? "names none of the forecast's columns (see --classes)"
               : "is not yes, no or a number from 0 to 1 (see --yes and --winner)";
  }

  std::optional<double> timeOf(std::size_t row) {
    if (!shared_.isTimed) return 0;
    return times_.of(
        table_.cell(row, *order_), [this](const files::Cell& cell) -> std::optional<double> {
          if (!layout_.order.empty() && cell.missing()) return std::nullopt;
          if (const auto number = files::parseNumber(cell.raw, *cell.spelling).value) return number;
          if (!layout_.order.empty()) return cell.date(files::DatePrecision::period);
          // Nobody asked for this column, so it must not stop the scoring.
          const auto date =
              files::parseDate(cell.raw, *cell.spelling, files::DatePrecision::period);
          if (date.value) return *date.value;
          shared_.isTimed = false;
          shared_.dataset.notes.push_back(
              fmt::format("Rows keep their order, since on line {} {} {} {}.", cell.line,
                          cell.column, files::inQuotes(cell.raw), date.problem));
          return 0;
        });
  }

  std::uint32_t eventOf(std::size_t row, Place place, double time, double outcome) {
    const auto added = [&] {
      const std::uint32_t group = group_.empty() ? 0 : shared_.groups.idOf(table_, row, group_);
      return shared_.collector.addEvent({place, group}, time);
    };
    if (event_.empty()) return added();
    const std::uint32_t key = shared_.eventKeys.idOf(table_, row, event_);
    if (key == shared_.keyed.size()) shared_.keyed.emplace_back(added(), outcome);
    const auto [event, earlier] = shared_.keyed[key];
    if (earlier != outcome && (option_.empty() || !layout_.winner.empty())) {
      files::refuseFile(fmt::format("{} gives {} another outcome than {} does",
                                    shared_.dataset.describe(place),
                                    files::inQuotes(shared_.eventKeys.names()[key]),
                                    shared_.dataset.describe(shared_.dataset.events[event].place)));
    }
    return event;
  }

  std::uint32_t forecasterOf(std::size_t row, std::size_t source) {
    const std::size_t label =
        forecaster_.empty() ? 0 : shared_.forecasters.idOf(table_, row, forecaster_);
    const std::size_t slot = label * sources_.size() + source;
    if (slot >= forecasterIds_.size()) forecasterIds_.resize(slot + 1, kNone);
    if (forecasterIds_[slot] != kNone) return forecasterIds_[slot];
    std::string name = forecaster_.empty() ? "" : shared_.forecasters.names()[label];
    if (name.empty() || sources_.size() > 1)
      name.append(name.empty() ? "" : ": ").append(sources_[source].name());
    return forecasterIds_[slot] = shared_.collector.forecasterNamed(name);
  }

  Shared& shared_;
  const Layout& layout_;
  const files::Table& table_;
  std::uint32_t file_;
  std::vector<Source> sources_;
  OutcomeCells outcomes_;
  std::vector<std::size_t> event_;
  std::vector<std::size_t> group_;
  std::vector<std::size_t> forecaster_;
  std::vector<std::size_t> option_;
  std::optional<std::size_t> order_;
  std::vector<Filter> filters_;
  Memo<std::optional<double>> outcomeValues_;
  Memo<std::optional<double>> times_;
  std::vector<std::uint32_t> forecasterIds_;
  std::vector<double> probabilities_;
  std::vector<scoring::Claim> claims_;
};

void checkLayout(const Layout& layout) {
  if (layout.clip) requireBetween("--clip", *layout.clip, 0, 0.5);
  if (!layout.option.empty() && layout.event.empty()) refuseField("--option", "needs --event");
  if (!layout.winner.empty() && layout.option.empty()) refuseField("--winner", "needs --option");
  if (!layout.option.empty() && !layout.odds.empty() && !layout.raw) {
    refuseField("--odds", "needs a column per option to divide the margin out, or else --raw");
  }
}

void requireForecasts(const Shared& shared) {
  const Dataset& dataset = shared.dataset;
  if (dataset.forecasters.empty()) {
    std::string why =
        dataset.filteredOut > 0 ? fmt::format("; --where left out {}", dataset.filteredOut) : "";
    for (const Skipped& skipped : dataset.skipped)
      why += fmt::format("; in {}, {}", skipped.count, skipped.reason);
    files::refuseFile(fmt::format("none of the {} rows can be scored{}", dataset.rows, why));
  }
  if (!shared.layout.yes.empty() && !shared.sawYes) {
    files::Cell{shared.layout.yes, 0, "--yes"}.refuse("is the outcome of no row");
  }
}

}  // namespace

std::string Dataset::describe(Place place) const {
  return fmt::format("line {}{}{}", place.line, files.size() > 1 ? " of " : "",
                     files.size() > 1 ? files[place.file] : "");
}

Dataset readDataset(const std::vector<Input>& inputs, const std::optional<Input>& outcomes,
                    const Layout& layout) {
  checkLayout(layout);
  files::TableOptions options = layout.table;
  options.columns = columnsNamedBy(layout);
  options.progress = nullptr;
  std::optional<files::Table> outcomeTable;
  if (outcomes) outcomeTable.emplace(outcomes->bytes, options);

  // Labels point into the tables, so all are kept to the end.
  std::deque<files::Table> tables;
  Shared shared{layout};
  for (const Input& input : inputs) shared.dataset.files.push_back(input.name);
  for (std::uint32_t file = 0; file < inputs.size(); ++file) {
    const auto stage = [&](double first) {
      return [&, first](double done) {
        if (layout.table.progress)
          layout.table.progress((file + first + done / 2) / static_cast<double>(inputs.size()));
      };
    };
    try {
      options.progress = stage(0);
      const files::Table& table = tables.emplace_back(inputs[file].bytes, options);
      FileReader(shared, table, outcomeTable ? &*outcomeTable : nullptr, file).read(stage(0.5));
    } catch (const Refusal& refusal) {
      if (inputs.size() == 1) throw;
      files::refuseFile(fmt::format("{}: {}", inputs[file].name, refusal.what()));
    }
  }
  if (!shared.isTimed) shared.collector.forgetTimes();
  shared.collector.finish(!layout.option.empty());
  shared.dataset.groups = shared.groups.names();
  requireForecasts(shared);
  return std::move(shared.dataset);
}

}  // namespace lavex::score
