#include "tools/modelling/score/collector.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/files/text.h"

namespace lavex::score {

void Collector::expect(std::size_t rows) {
  eventsExpected_ = rows;
  dataset_.events.reserve(rows);
  times_.reserve(rows);
}

std::uint32_t Collector::forecasterNamed(const std::string& name) {
  const auto [place, isNew] = forecasters_.try_emplace(name, filed_.size());
  if (!isNew) return place->second;
  if (filed_.size() == kForecastersMax) {
    files::refuseFile(
        fmt::format("there are more than the limit of {} forecasters", kForecastersMax));
  }
  filed_.emplace_back();
  Forecaster& added = dataset_.forecasters.emplace_back(Forecaster{name});
  added.forecasts.reserve(eventsExpected_);
  added.events.reserve(eventsExpected_);
  return place->second;
}

std::uint32_t Collector::addEvent(const ScoredEvent& event, double time) {
  dataset_.events.push_back(event);
  times_.push_back(time);
  if (isKeyed_) ends_.push_back(-HUGE_VAL);
  return dataset_.events.size() - 1;
}

void Collector::add(std::uint32_t forecaster, std::uint32_t event, scoring::Claims claims,
                    Place place, double made) {
  if (!isKeyed_) {
    dataset_.forecasters[forecaster].forecasts.add(claims);
    dataset_.forecasters[forecaster].events.push_back(event);
    return;
  }
  for (const scoring::Claim& claim : claims) {
    filed_[forecaster].push_back({claim, event, place, made});
    optionLast_ = std::max(optionLast_, claim.option);
  }
}

void Collector::extend(std::uint32_t event, double end) {
  if (isKeyed_ && end > ends_[event]) ends_[event] = end;
}

void Collector::sortEvents() {
  if (std::ranges::is_sorted(times_)) return;
  std::vector<std::uint32_t> order(times_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [this](std::uint32_t event) { return times_[event]; });
  std::vector<std::uint32_t> ranks(order.size());
  std::vector<ScoredEvent> sorted(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    ranks[order[rank]] = rank;
    sorted[rank] = dataset_.events[order[rank]];
  }
  dataset_.events = std::move(sorted);
  const std::vector<double> ends = ends_;
  for (std::size_t event = 0; event < ends.size(); ++event) ends_[ranks[event]] = ends[event];
  for (std::vector<FiledClaim>& rows : filed_) {
    for (FiledClaim& row : rows) row.event = ranks[row.event];
  }
  for (Forecaster& forecaster : dataset_.forecasters) renumber(forecaster, ranks);
}

void Collector::renumber(Forecaster& forecaster, const std::vector<std::uint32_t>& ranks) {
  std::vector<std::pair<std::uint32_t, std::size_t>> order;
  order.reserve(forecaster.events.size());
  for (const std::uint32_t event : forecaster.events)
    order.emplace_back(ranks[event], order.size());
  std::ranges::sort(order);
  Forecaster sorted{forecaster.name};
  for (const auto& [event, index] : order) {
    sorted.forecasts.add(forecaster.forecasts[index]);
    sorted.events.push_back(event);
  }
  forecaster = std::move(sorted);
}

void Collector::fileEvent(const FiledClaim& first, bool fillsRest, Forecaster& forecaster) {
  double probability = 0;
  double outcome = 0;
  for (const scoring::Claim& claim : claims_) {
    probability += claim.probability;
    outcome += claim.outcome;
  }
  constexpr double kShareSlack = 0.02;
  if (outcome > 1 + kShareSlack) {
    files::refuseFile(dataset_.describe(first.place) +
                      ": more than one option of this event happened");
  }
  if (fillsRest && claims_.size() > 1 && outcome < 1 - kShareSlack) {
    // A rest that only rounding leaves is none.
    claims_.push_back(
        {probability > 1 - 1e-12 ? 0 : 1 - probability, 1 - outcome, optionLast_ + 1});
  }
  forecaster.forecasts.add(claims_);
  forecaster.events.push_back(first.event);
}

void Collector::finish(bool fillsRest, Revisions revisions) {
  sortEvents();
  const auto key = [](const FiledClaim& row) { return std::pair(row.event, row.claim.option); };
  for (std::size_t index = 0; index < filed_.size(); ++index) {
    std::vector<FiledClaim> rows = std::move(filed_[index]);
    if (!std::ranges::is_sorted(rows, {}, key)) std::ranges::stable_sort(rows, {}, key);
    Forecaster& forecaster = dataset_.forecasters[index];
    forecaster.forecasts.reserve(rows.size());
    for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
      while (last < rows.size() && rows[last].event == rows[first].event) ++last;
      revisions.merge(std::span(rows).subspan(first, last - first), ends_[rows[first].event],
                      claims_);
      fileEvent(rows[first], fillsRest, forecaster);
    }
  }
  std::erase_if(dataset_.forecasters, [](const Forecaster& one) { return one.events.empty(); });
}

}  // namespace lavex::score
