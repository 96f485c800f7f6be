#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/files/table.h"
#include "engine/scoring/forecasts.h"

// Forecasts and outcomes from tables. docs/modellers/scoring.md describes the layouts.
namespace lavex::score {

inline constexpr std::size_t kForecastersMax = 10'000;
inline constexpr std::size_t kOptionsMax = 1000;

// Each string names a column, or lists several with commas between them.
struct Layout {
  // One forecaster each: a column, or a column per option.
  std::vector<std::string> forecasts;
  // The same for decimal odds, or the prefix of the columns that end in H, D and A.
  std::vector<std::string> odds;
  std::string outcome;
  // The outcome that counts as yes.
  std::string yes;
  // The outcomes that a forecast's columns stand for.
  std::string classes;

  // For a table with a row per forecaster or per option.
  std::string event;
  std::string forecaster;
  std::string option;
  std::string winner;

  // For forecasts that were revised: when each was made, and when its event closed.
  std::string time;
  std::string close;
  // Whether their average over time is scored, in place of the latest.
  bool averagesRevisions = false;

  std::string group;
  std::string order;

  bool raw = false;
  bool percent = false;
  std::optional<double> clip;
  files::TableOptions table;
  files::TableOptions outcomeTable;
};

struct Input {
  std::string name;
  std::string bytes;
};

struct Place {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct ScoredEvent {
  // Its first row.
  Place place;
  std::uint32_t group = 0;
};

struct Forecaster {
  std::string name;
  scoring::Forecasts forecasts;
  // For each forecast, its place in Dataset::events. They rise.
  std::vector<std::uint32_t> events;
};

struct Dataset {
  std::vector<std::string> files;
  std::size_t rows = 0;
  std::size_t filteredOut = 0;
  // By file: the rows that could not be scored, with the reason as the remark.
  std::vector<files::Notes> skipped;
  // All that was left out, assumed or doubted.
  std::vector<std::string> notes;

  // Oldest first.
  std::vector<ScoredEvent> events;
  // Empty unless the rows are grouped.
  std::vector<std::string> groups;
  std::vector<Forecaster> forecasters;

  // "line 12", with the file's name if there are several.
  std::string describe(Place place) const;
};

// `outcomes` is a further table that holds the outcome of each event.
Dataset readDataset(std::vector<Input> inputs, const std::optional<Input>& outcomes,
                    const Layout& layout);

}  // namespace lavex::score
