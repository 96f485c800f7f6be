#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/modelling/score/dataset.h"
#include "tools/modelling/score/revisions.h"

namespace lavex::score {

// Takes claims in any order, and sorts them into each forecaster's events, oldest first.
class Collector {
 public:
  // Unless `isKeyed`, events come in turn and each forecast comes whole.
  Collector(Dataset& dataset, bool isKeyed) : dataset_(dataset), isKeyed_(isKeyed) {}

  // Makes room for a table in which each row is an event, and each forecaster forecasts all.
  void expect(std::size_t rows);

  std::uint32_t forecasterNamed(const std::string& name);
  // `time` orders the events, and those with the same time keep their order.
  std::uint32_t addEvent(const ScoredEvent& event, double time);
  // `made` is as FiledClaim::time.
  void add(std::uint32_t forecaster, std::uint32_t event, scoring::Claims claims, Place place,
           double made);
  // Forecasts of the event stand at least until then.
  void extend(std::uint32_t event, double end);
  // Leaves the events in the order in which they came.
  void forgetTimes() { times_.clear(); }

  // With `fillsRest`, an event that none of its several options won gets one more for the rest.
  void finish(bool fillsRest, Revisions revisions);

 private:
  void sortEvents();
  static void renumber(Forecaster& forecaster, const std::vector<std::uint32_t>& ranks);
  void fileEvent(const FiledClaim& first, bool fillsRest, Forecaster& forecaster);

  Dataset& dataset_;
  bool isKeyed_;
  std::size_t eventsExpected_ = 0;
  std::vector<double> times_;
  std::map<std::string, std::uint32_t> forecasters_;
  std::vector<std::vector<FiledClaim>> filed_;
  // By event, if `isKeyed_`.
  std::vector<double> ends_;
  std::vector<scoring::Claim> claims_;
  std::uint32_t optionLast_ = 0;
};

}  // namespace lavex::score
