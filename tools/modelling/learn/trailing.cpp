#include "tools/modelling/learn/trailing.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "engine/scoring/statistics.h"

namespace lavex::learn {
namespace {

// The history of each row's group on one side, which is null where the group is missing.
template <class Pointer, class Find>
std::vector<Pointer> historiesByRow(const Trail& trail, const Frame& frame, std::size_t side,
                                    const Find& find) {
  if (trail.groups.empty()) return std::vector<Pointer>(frame.rows(), find(std::string()));
  const Column& groups = frame[trail.groups[side]];
  std::vector<Pointer> byLabel;
  byLabel.reserve(groups.labels.size());
  for (const std::string& label : groups.labels)
    byLabel.push_back(label.empty() ? nullptr : find(keyOf(label)));
  std::vector<Pointer> byRow;
  byRow.reserve(frame.rows());
  for (const double label : groups.values)
    byRow.push_back(byLabel[static_cast<std::size_t>(label)]);
  return byRow;
}

std::size_t countBefore(const History& history, double time) {
  return std::ranges::lower_bound(history.times, time) - history.times.begin();
}

void addOtherTimes(const History& source, History& target) {
  const std::vector<double> covered = target.times;
  for (std::size_t at = 0; at < source.times.size(); ++at) {
    const double time = source.times[at];
    if (std::ranges::binary_search(covered, time)) continue;
    const auto place = std::ranges::upper_bound(target.times, time) - target.times.begin();
    target.times.insert(target.times.begin() + place, time);
    target.values.insert(target.values.begin() + place, source.values[at]);
  }
}

double statisticOf(std::span<const double> earlier, Statistic statistic, std::size_t length) {
  const std::span<const double> recent = earlier.last(std::min(length, earlier.size()));
  if (recent.empty()) return kMissing;
  switch (statistic) {
    case Statistic::lag:
      return recent.size() == length ? recent.front() : kMissing;
    case Statistic::change:
      return recent.size() == length ? recent.back() - recent.front() : kMissing;
    case Statistic::mean:
      return scoring::mean(recent);
    case Statistic::spread:
      return recent.size() > 1 ? std::sqrt(scoring::variance(recent)) : kMissing;
    case Statistic::minimum:
      return std::ranges::min(recent);
    case Statistic::maximum:
      return std::ranges::max(recent);
  }
  return kMissing;
}

}  // namespace

void Trail::extend(const Frame& frame) {
  const std::map<std::string, History> known = std::exchange(histories, {});
  std::vector<std::vector<History*>> owners;
  std::vector<const Column*> sources;
  for (std::size_t side = 0; side < columns.size(); ++side) {
    owners.push_back(historiesByRow<History*>(
        *this, frame, side, [this](const std::string& key) { return &histories[key]; }));
    sources.push_back(&frame[columns[side]]);
  }
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    for (std::size_t side = 0; side < columns.size(); ++side) {
      History* history = owners[side][row];
      const double value = sources[side]->values[row];
      if (history == nullptr || std::isnan(value)) continue;
      history->times.push_back(frame.times[row]);
      history->values.push_back(isOpposed && side == 1 ? 1 - value : value);
    }
  }
  for (const auto& [key, history] : known) addOtherTimes(history, histories[key]);
}

void Trail::keepLatest(std::size_t count) {
  for (auto& [key, history] : histories) {
    for (std::vector<double>* list : {&history.times, &history.values})
      list->erase(list->begin(), list->end() - std::min(count, list->size()));
  }
}

std::vector<double> Trail::statistics(const Frame& frame, std::size_t side, Statistic statistic,
                                      std::size_t length) const {
  const auto owners = historiesByRow<const History*>(
      *this, frame, side, [this](const std::string& key) { return &histories.at(key); });
  std::vector<double> results(frame.rows(), kMissing);
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    if (const History* history = owners[row]) {
      results[row] =
          statisticOf(std::span(history->values).first(countBefore(*history, frame.times[row])),
                      statistic, length);
    }
  }
  return results;
}

}  // namespace lavex::learn
