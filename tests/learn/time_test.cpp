// Nothing is known before its time: trailing features, and the cuts between parts.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "tests/learn/support.h"
#include "tools/modelling/learn/parts.h"
#include "tools/modelling/learn/roles.h"

namespace lavex::learn {
namespace {

const std::string kGamesHeader = "day,home,away,homeScore,awayScore,won\n";

std::vector<FeatureColumn> trailingColumnsOf(const std::string& games) {
  const files::Table table(kGamesHeader + games, {});
  Roles roles = assignRoles(table, {.outcome = "won",
                                    .order = "day",
                                    .group = "home,away",
                                    .trails = {"homeScore,awayScore", "won"}});
  const Frame frame = readFrame(table, roles.layout);
  for (Trail& trail : roles.trails) trail.extend(frame);
  return computeFeatures(trailingFeatures(roles.trails, 2, {3}), roles.trails, frame);
}

TEST_CASE("a team's trailing features follow it from side to side") {
  const auto columns = trailingColumnsOf(
      "5,Ames,Bow,,,\n"
      "1,Ames,Bow,10,3,1\n"
      "2,Cray,AMES,20,14,1\n"
      "3,Ames,Cray,,,\n"
      "4,Bow,Ames,7,30,0\n");
  const auto valuesOf = [&](const std::string& name) {
    const auto found =
        std::ranges::find(columns, name, [](const auto& own) { return own.feature.name; });
    REQUIRE(found != columns.end());
    return found->values;
  };
  // Before day 5, Ames scored 10, 14 and 30, and won twice. Bow scored 3 and 7, and never won.
  for (const auto& [name, expected] : {std::pair("home homeScore lag 1", 30.0),
                                       {"home homeScore lag 2", 14},
                                       {"home homeScore change 2", 16},
                                       {"home homeScore mean 3", 18},
                                       {"home homeScore sd 3", std::sqrt(112)},
                                       {"home homeScore min 3", 10},
                                       {"away awayScore max 3", 7},
                                       {"home won mean 3", 2.0 / 3},
                                       {"away won mean 3", 0}}) {
    CHECK(valuesOf(name).back() == doctest::Approx(expected));
    CHECK(std::isnan(valuesOf(name).front()));
  }
}

TEST_CASE("changing later rows, or the results of the same day, never changes a row's features") {
  Random random(3);
  const auto teams = [&] { return fmt::format("T{},T{}", random() % 3, 3 + random() % 3); };
  const auto result = [&] {
    return fmt::format(",{},{},{}\n", random() % 40, random() % 40, random() % 2);
  };
  for (int trial = 0; trial < 30; ++trial) {
    const std::size_t today = 5 + random() % 10;
    std::string games;
    std::string changed;
    for (std::size_t row = 0; row < 60; ++row) {
      const std::string day = fmt::format("{},", row / 3);
      const std::string sides = teams();
      const std::string scores = result();
      games.append(day).append(sides).append(scores);
      changed.append(day)
          .append(row / 3 > today ? teams() : sides)
          .append(row / 3 >= today ? result() : scores);
    }
    const auto before = trailingColumnsOf(games);
    const auto after = trailingColumnsOf(changed);
    std::size_t firstChange = 60;
    for (std::size_t at = 0; at < before.size(); ++at) {
      const auto isEqual = [](double a, double b) {
        return a == b || (std::isnan(a) && std::isnan(b));
      };
      firstChange = std::min<std::size_t>(
          firstChange, std::ranges::mismatch(before[at].values, after[at].values, isEqual).in1 -
                           before[at].values.begin());
    }
    CHECK(firstChange / 3 > today);
    CHECK(firstChange < 60);
  }
}

TEST_CASE("parts, folds and windows follow each other, and never cut a moment") {
  Random random(4);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> times;
    for (std::size_t moment = 4 + random() % 30; moment-- > 0;)
      times.insert(times.begin(), 1 + random() % (trial % 2 == 0 ? 3 : 50),
                   static_cast<double>(moment));
    const Parts parts = cutIntoParts(times, uniform(random, 0.01, 0.9), {});
    std::vector<RowRange> ranges = cutEvenly(times, parts.tuning, 1 + random() % 5);
    ranges.insert(ranges.begin(), parts.training);
    ranges.insert(ranges.end(), {parts.calibration, parts.test});
    std::size_t next = 0;
    for (const RowRange& range : ranges) {
      CHECK(range.first == next);
      REQUIRE(range.first < range.last);
      if (next > 0) CHECK(times[next - 1] < times[next]);
      next = range.last;
    }
    CHECK(next == times.size());
    const RowRange window = rowsBefore(times, parts.tuning.last, 5);
    CHECK(times[window.first] == times[std::max<std::size_t>(parts.tuning.last, 5) - 5]);
    if (window.first > 0) CHECK(times[window.first - 1] < times[window.first]);
  }
}

}  // namespace
}  // namespace lavex::learn
