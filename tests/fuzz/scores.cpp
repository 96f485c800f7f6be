// Any bytes are either scored, or refused. The first byte picks the layout.
#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "engine/core/refusal.h"
#include "tools/modelling/score/report.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lavex;
  static const std::array<score::Layout, 4> kLayouts{{
      {.order = "date", .table = {.where = {"date>=1990-01-01"}}},
      {.odds = {"B"}, .group = "g"},
      {.event = "e",
       .forecaster = "who",
       .option = "o",
       .winner = "won",
       .averagesRevisions = true},
      {.forecasts = {"a", "b"},
       .yes = "H",
       .percent = true,
       .clip = 0.01,
       .table = {.where = {"g!=x|2"}}},
  }};
  if (size == 0) return 0;
  const std::string bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  try {
    const score::Dataset dataset =
        score::readDataset({{"file", bytes}}, {}, kLayouts[data[0] % kLayouts.size()]);
    const score::Report report = score::makeReport(dataset, {.window = 2});
    ensure(nlohmann::json::accept(score::reportJson(report, true)), "a report is JSON");
    ensure(score::reportHtml(report).find("<script") == std::string::npos, "text stays text");
  } catch (const Refusal&) {
    return 0;
  }
  return 0;
}
