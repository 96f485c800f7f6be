#include "tools/modelling/score/dataset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <iterator>
#include <limits>
#include <numeric>

#include "api/files/lone_dates.h"
#include "api/files/repeats.h"
#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/modelling/score/collector.h"
#include "tools/modelling/score/outcomes.h"

namespace lavex::score {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
constexpr double kMsPerDay = 86'400'000;

// What the files of one dataset have in common.
struct Shared {
  const Layout& layout;
  Dataset dataset;
  Collector collector{dataset, !layout.event.empty()};
  files::Labels eventKeys;
  files::Labels groups;
  files::Labels forecasters;
  files::Labels options;
  // By event key: the event, and the outcome of its first row.
  std::vector<std::pair<std::uint32_t, double>> keyed;
  bool sawYes = false;
  bool isTimed = true;
  // Why the first time that could not be read was not, in a column that nobody asked for.
  std::string timeProblem;
};

std::vector<std::size_t> columnsIn(const files::Table& table, const std::string& list) {
  std::vector<std::size_t> columns;
  for (const std::string& name : files::listed(list)) columns.push_back(table.column(name));
  return columns;
}

std::optional<std::size_t> timeColumnIn(const files::Table& table, const Layout& layout) {
  if (layout.event.empty()) return std::nullopt;
  if (!layout.time.empty()) return table.column(layout.time);
  const auto column = table.find({"timestamp", "created at", "created time", "forecast time",
                                  "forecast date", "start time", "time", "date"});
  if (!column && !layout.close.empty()) refuseField("--close", "needs --time");
  return column;
}

// Of a cell that holds a date or a number.
bool isDate(const files::Cell& moment) {
  return !files::parseNumber(moment.raw, *moment.spelling).value;
}

class FileReader {
 public:
  FileReader(Shared& shared, files::Table& table, files::Table* outcomes, std::uint32_t file)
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
        choices_(option_.empty() && sources_[0].size() == 1 ? table.find({"choices"})
                                                            : std::nullopt),
        order_(layout_.order.empty() ? table.find({"date"}) : table.column(layout_.order)),
        made_(timeColumnIn(table, layout_)),
        id_(event_.empty()
                ? table.find({"question id", "event id", "ifp id", "prediction id", "question"})
                : std::nullopt) {
    shared.isTimed = shared.isTimed && order_;
    const bool isRowPerEvent = event_.empty() && forecaster_.empty();
    shared.collector.expect(isRowPerEvent ? table.rows() : 0);
  }

  void read(const std::function<void(double)>& progress) {
    for (const std::size_t line : table_.emptyLines()) {
      shared_.dataset.skipped[file_].add(line, "the row is empty");
    }
    auto firsts = std::async(std::launch::async, [this] { return firstRowsOfEvents(); });
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (progress && row % 65536 == 0)
        progress(static_cast<double>(row) / static_cast<double>(table_.rows()));
      const Place place{file_, static_cast<std::uint32_t>(table_.line(row))};
      if (const Flaw flaw = readRow(row, place)) skip(flaw, place);
    }
    noteRepeats(firsts.get());
    days_.doubt("was made", "forecast", table_.notes());
  }

 private:
  void skip(const Flaw& flaw, Place place) {
    const std::string reason = fmt::format("{} {}", flaw.column, flaw.problem);
    shared_.dataset.skipped[file_].add(place.line, reason);
    table_.notes().add(place.line, "left out, since " + reason);
  }

  // For each row, the first that is about the same event. Empty where rows cannot tell.
  std::vector<std::uint32_t> firstRowsOfEvents() const {
    if (!event_.empty()) return {};
    if (id_) return files::firstRowsAlike(table_, {*id_});
    // Where no column describes the event, rows are often alike.
    const std::size_t scored = sources_.size() * sources_[0].size() + 1;
    std::vector<std::size_t> all(table_.header().size());
    if (all.size() <= scored + group_.size() + forecaster_.size()) return {};
    std::iota(all.begin(), all.end(), 0);
    return files::firstRowsAlike(table_, all);
  }

  void noteRepeats(const std::vector<std::uint32_t>& firsts) {
    const std::string remark = id_ ? fmt::format(
                                         "scored as a new event, though an earlier row has its {}; "
                                         "see --event and --forecaster",
                                         table_.header()[*id_])
                                   : "scored as a new event, though it repeats an earlier row";
    for (std::size_t row = 0; row < firsts.size(); ++row) {
      if (firsts[row] != row) table_.notes().add(table_.line(row), remark);
    }
  }

  // NaN if the cell does not say. Only a column that was asked for can stop the scoring.
  double momentIn(const files::Cell& given, bool isAskedFor) {
    const double moment = moments_.of(given, [](const files::Cell& cell) -> double {
      if (const auto number = files::parseNumber(cell.raw, *cell.spelling).value) return *number;
      const auto date = files::parseDate(cell.raw, *cell.spelling).value;
      return date ? static_cast<double>(*date) / kMsPerDay : NAN;
    });
    if (!std::isnan(moment) || (!isAskedFor && !shared_.timeProblem.empty())) return moment;
    try {
      if (!given.missing()) given.date();
    } catch (const Refusal& refusal) {
      if (isAskedFor) throw;
      shared_.timeProblem = refusal.what();
    }
    return moment;
  }

  // A date without a time stands for the end of its day.
  double closeOf(std::size_t row) {
    if (layout_.close.empty()) return NAN;
    const files::Cell cell = outcomes_.closeOf(row);
    const bool isDay = cell.raw.find(':') == std::string_view::npos;
    return momentIn(cell, true) + (isDay ? 1 : 0);
  }

  Flaw readRow(std::size_t row, Place place) {
    for (const auto* columns : {&event_, &forecaster_, &option_}) {
      for (const std::size_t column : *columns) {
        if (table_.raw(row, column).empty()) return {table_.header()[column], "is missing"};
      }
    }
    const files::Cell cell = outcomes_.of(row);
    readChoices(row);
    const std::optional<double> outcome =
        !listed_.empty()
            ? choiceNamed(cell)
            : outcomeValues_.of(cell, [this](const auto& given) { return valueOf(given); });
    if (!outcome) return {cell.column, cell.missing() ? "is missing" : unknownOutcome()};
    const double time = timeOf(row);
    if (std::isnan(time)) return {table_.header()[*order_], "is missing"};

    const double made = made_ ? momentIn(table_.cell(row, *made_), !layout_.time.empty()) : NAN;
    if (!std::isnan(made) && isDate(table_.cell(row, *made_))) days_.add(made, place.line);
    const double close = closeOf(row);
    if (made >= close) return {table_.header()[*made_], "is after the close"};

    const std::uint32_t event = eventOf(row, place, time, *outcome);
    if (made_) shared_.collector.extend(event, std::isnan(close) ? std::floor(made) + 1 : close);
    const std::uint32_t option = option_.empty() ? 0 : shared_.options.idOf(table_, row, option_);
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      if (const Flaw flaw = listed_.empty()
                                ? sources_[source].read(row, probabilities_)
                                : sources_[source].readList(row, listed_.size(), probabilities_)) {
        skip(flaw, place);
        continue;
      }
      const bool isNamed = probabilities_.size() > 1 || !layout_.winner.empty();
      claims_.resize(probabilities_.size());
      for (std::uint32_t at = 0; at < claims_.size(); ++at) {
        const std::uint32_t claimed = listed_.empty() ? option + at : listed_[at];
        const double share = isNamed ? static_cast<double>(*outcome == claimed) : *outcome;
        claims_[at] = {probabilities_[at], share, claimed};
      }
      shared_.collector.add(forecasterOf(row, source), event, claims_, place, made);
    }
    return {};
  }

  // Option 0 is the YES of a yes/no event.
  std::uint32_t choiceId(const files::Cell& name) { return 1 + shared_.options.idOf(name); }

  void readChoices(std::size_t row) {
    listed_.clear();
    if (!choices_) return;
    const files::Cell list = table_.cell(row, *choices_);
    const std::vector<files::Cell> names = partsOf(list);
    if (names.size() < 2) return;
    if (names.size() > kOptionsMax)
      list.refuse(fmt::format("is past the limit of {} choices", kOptionsMax));
    for (const files::Cell& name : names) {
      const std::uint32_t id = choiceId(name);
      if (name.empty() || std::ranges::count(listed_, id) > 0)
        list.refuse("has an empty or repeated name");
      listed_.push_back(id);
    }
  }

  std::optional<double> choiceNamed(const files::Cell& outcome) {
    if (outcome.empty() || std::ranges::count(listed_, choiceId(outcome)) == 0) return std::nullopt;
    return choiceId(outcome);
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
    if (!listed_.empty()) return "is not one of the row's choices";
    return sources_[0].size() > 1
               ? "names none of the forecast's columns (see --classes)"
               : "is not yes, no or a number from 0 to 1 (see --yes and --winner)";
  }

  // NaN if it is missing from a column that was asked for.
  double timeOf(std::size_t row) {
    if (!shared_.isTimed) return 0;
    return times_.of(table_.cell(row, *order_), [this](const files::Cell& cell) -> double {
      if (!layout_.order.empty() && cell.missing()) return NAN;
      if (const auto number = files::parseNumber(cell.raw, *cell.spelling).value) return *number;
      if (!layout_.order.empty())
        return static_cast<double>(cell.date(files::DatePrecision::period));
      // Nobody asked for this column, so it must not stop the scoring.
      const auto date = files::parseDate(cell.raw, *cell.spelling, files::DatePrecision::period);
      if (date.value) return static_cast<double>(*date.value);
      shared_.isTimed = false;
      table_.notes().add(cell.line,
                         fmt::format("rows keep their order, since {} {} {}", cell.column,
                                     files::inQuotes(cell.raw), date.problem));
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
  files::Table& table_;
  std::uint32_t file_;
  std::vector<Source> sources_;
  OutcomeCells outcomes_;
  std::vector<std::size_t> event_;
  std::vector<std::size_t> group_;
  std::vector<std::size_t> forecaster_;
  std::vector<std::size_t> option_;
  std::optional<std::size_t> choices_;
  std::optional<std::size_t> order_;
  std::optional<std::size_t> made_;
  std::optional<std::size_t> id_;
  files::Memo<double> moments_;
  files::LoneDates days_;
  files::Memo<std::optional<double>> outcomeValues_;
  files::Memo<double> times_;
  std::vector<std::uint32_t> forecasterIds_;
  // The options that the current row lists in its column `choices`, if any.
  std::vector<std::uint32_t> listed_;
  std::vector<double> probabilities_;
  std::vector<scoring::Claim> claims_;
};

void checkLayout(const Layout& layout) {
  if (layout.clip) requireBetween("--clip", *layout.clip, 0, 0.5);
  if (!layout.option.empty() && layout.event.empty()) refuseField("--option", "needs --event");
  if (!layout.time.empty() && layout.event.empty()) refuseField("--time", "needs --event");
  if (!layout.close.empty() && layout.event.empty()) refuseField("--close", "needs --event");
  if (layout.averagesRevisions && layout.event.empty()) refuseField("--revisions", "needs --event");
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
    for (const files::Notes& file : dataset.skipped) {
      for (const auto& reason : file.all())
        why += fmt::format("; in {}, {}", reason.count, reason.remark);
    }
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

Dataset readDataset(std::vector<Input> inputs, const std::optional<Input>& outcomes,
                    const Layout& layout) {
  checkLayout(layout);
  files::TableOptions options = layout.outcomeTable;
  options.columns = columnsNamedBy(layout);
  std::optional<files::Table> outcomeTable;
  if (outcomes) {
    files::readNamed(outcomes->name, [&] { outcomeTable.emplace(outcomes->bytes, options); });
  }
  options = layout.table;
  options.columns = columnsNamedBy(layout);
  // A filter may leave nothing of one file among several, so it is applied apart.
  options.where.clear();
  const bool isOnlyFile = inputs.size() == 1 && !outcomes;

  // Labels point into the tables, so all are kept to the end.
  std::deque<files::Table> tables;
  std::vector<files::Notes> notes;
  Shared shared{layout};
  shared.dataset.skipped.resize(inputs.size());
  for (const Input& input : inputs) shared.dataset.files.push_back(input.name);
  for (std::uint32_t file = 0; file < inputs.size(); ++file) {
    const auto stage = [&](double first) {
      return [&, first](double done) {
        if (layout.table.progress)
          layout.table.progress((file + first + done / 2) / static_cast<double>(inputs.size()));
      };
    };
    files::readNamed(inputs.size() == 1 ? "" : inputs[file].name, [&] {
      options.progress = stage(0);
      files::Table& table =
          tables.emplace_back(std::string(std::move(inputs[file].bytes)), options);
      const std::size_t all = table.rows();
      table.filter(layout.table.where, "--where");
      shared.dataset.rows += all + table.emptyLines().size();
      shared.dataset.filteredOut += all - table.rows();
      FileReader(shared, table, outcomeTable ? &*outcomeTable : nullptr, file).read(stage(0.5));
      notes.push_back(table.notes());
    });
  }
  if (!shared.isTimed) shared.collector.forgetTimes();
  shared.collector.finish(!layout.option.empty(),
                          {shared.dataset, notes, layout.averagesRevisions, shared.timeProblem});
  const auto keep = [&](const files::Notes& own, const std::string& name) {
    std::ranges::move(own.sentences(isOnlyFile ? "" : name),
                      std::back_inserter(shared.dataset.notes));
  };
  for (std::size_t file = 0; file < inputs.size(); ++file) keep(notes[file], inputs[file].name);
  if (outcomes) keep(outcomeTable->notes(), outcomes->name);
  shared.dataset.groups = shared.groups.names();
  requireForecasts(shared);
  return std::move(shared.dataset);
}

}  // namespace lavex::score
