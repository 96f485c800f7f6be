#include "tools/modelling/polls/electoral_votes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lavex::polls {
namespace {

struct Apportionment {
  std::string_view state;
  // After the censuses of 2000, 2010 and 2020.
  std::array<int, 3> votes;
};

constexpr auto kElectoralCollege = std::to_array<Apportionment>({
    {"Alabama", {9, 9, 9}},
    {"Alaska", {3, 3, 3}},
    {"Arizona", {10, 11, 11}},
    {"Arkansas", {6, 6, 6}},
    {"California", {55, 55, 54}},
    {"Colorado", {9, 9, 10}},
    {"Connecticut", {7, 7, 7}},
    {"Delaware", {3, 3, 3}},
    {"District of Columbia", {3, 3, 3}},
    {"Florida", {27, 29, 30}},
    {"Georgia", {15, 16, 16}},
    {"Hawaii", {4, 4, 4}},
    {"Idaho", {4, 4, 4}},
    {"Illinois", {21, 20, 19}},
    {"Indiana", {11, 11, 11}},
    {"Iowa", {7, 6, 6}},
    {"Kansas", {6, 6, 6}},
    {"Kentucky", {8, 8, 8}},
    {"Louisiana", {9, 8, 8}},
    {"Maine", {4, 4, 4}},
    {"Maryland", {10, 10, 10}},
    {"Massachusetts", {12, 11, 11}},
    {"Michigan", {17, 16, 15}},
    {"Minnesota", {10, 10, 10}},
    {"Mississippi", {6, 6, 6}},
    {"Missouri", {11, 10, 10}},
    {"Montana", {3, 3, 4}},
    {"Nebraska", {5, 5, 5}},
    {"Nevada", {5, 6, 6}},
    {"New Hampshire", {4, 4, 4}},
    {"New Jersey", {15, 14, 14}},
    {"New Mexico", {5, 5, 5}},
    {"New York", {31, 29, 28}},
    {"North Carolina", {15, 15, 16}},
    {"North Dakota", {3, 3, 3}},
    {"Ohio", {20, 18, 17}},
    {"Oklahoma", {7, 7, 7}},
    {"Oregon", {7, 7, 8}},
    {"Pennsylvania", {21, 20, 19}},
    {"Rhode Island", {4, 4, 4}},
    {"South Carolina", {8, 9, 9}},
    {"South Dakota", {3, 3, 3}},
    {"Tennessee", {11, 11, 11}},
    {"Texas", {34, 38, 40}},
    {"Utah", {5, 6, 6}},
    {"Vermont", {3, 3, 3}},
    {"Virginia", {13, 13, 13}},
    {"Washington", {11, 12, 12}},
    {"West Virginia", {5, 5, 4}},
    {"Wisconsin", {10, 10, 10}},
    {"Wyoming", {3, 3, 3}},
});

constexpr auto kDistricts = std::to_array<std::string_view>(
    {"mainecd1", "mainecd2", "nebraskacd1", "nebraskacd2", "nebraskacd3"});

}  // namespace

Weights electoralVotesOf(const std::vector<State>& states, int year, files::Notes& notes) {
  if (year < 2004 || year > 2028 || year % 4 != 0) return {};
  Weights weights;
  for (const auto& [state, votes] : kElectoralCollege) {
    weights[files::nameKey(state)] = votes[(year - 2002) / 10];
  }
  std::size_t known = 0;
  for (const State& state : states) {
    const std::string key = files::nameKey(state.name);
    known += weights.count(key);
    if (std::ranges::count(kDistricts, key) > 0) {
      weights[key] = 1;
      --weights[key.substr(0, key.find("cd"))];
    }
    weights.try_emplace(key, 0);
  }
  if (weights.size() == states.size()) return weights;
  // Another country may have a Georgia, but not mostly the names of US states.
  if (2 * known > states.size()) {
    notes.add(fmt::format(
        "there are no electoral votes, since only {} of the {} states have a forecast; --history "
        "adds those without polls, and --weights gives other weights",
        known, kElectoralCollege.size()));
  }
  return {};
}

}  // namespace lavex::polls
