#include "tools/modelling/score/collector.h"

#include <fmt/core.h>

#include <algorithm>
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
  return dataset_.events.size() - 1;
}

void Collector::add(std::uint32_t forecaster, std::uint32_t event, scoring::Claims claims,
                    Place place) {
  if (!isKeyed_) {
    dataset_.forecasters[forecaster].forecasts.add(claims);
    dataset_.forecasters[forecaster].events.push_back(event);
    return;
  }
  for (const scoring::Claim& claim : claims) {
    filed_[forecaster].push_back({claim, event, place});
    optionLast_ = std::max(optionLast_, claim.option);
  }
}

void Collector::skip(const Flaw& flaw, Place place) {
  constexpr std::size_t kPlacesKeptMax = 5;
  const std::string reason = fmt::format("{} {}", flaw.column, flaw.problem);
  const auto [known, isNew] = reasons_.try_emplace(reason, dataset_.skipped.size());
  if (isNew) dataset_.skipped.push_back({reason});
  Skipped& skipped = dataset_.skipped[known->second];
  if (++skipped.count <= kPlacesKeptMax) skipped.places.push_back(place);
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
  for (std::vector<Filed>& rows : filed_) {
    for (Filed& row : rows) row.event = ranks[row.event];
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

void Collector::fileEvent(std::span<const Filed> rows, bool fillsRest, Forecaster& forecaster) {
  claims_.clear();
  double probability = 0;
  double outcome = 0;
  for (const Filed& row : rows) {
    if (!claims_.empty() && claims_.back().option == row.claim.option) {
      files::refuseFile(fmt::format(
          "{} and {} forecast the same thing; name what tells them apart with --event, --option or "
          "--forecaster, or keep one with --where",
          dataset_.describe(rows[claims_.size() - 1].place), dataset_.describe(row.place)));
    }
    claims_.push_back(row.claim);
    probability += row.claim.probability;
    outcome += row.claim.outcome;
  }
  constexpr double kShareSlack = 0.02;
  if (outcome > 1 + kShareSlack) {
    files::refuseFile(dataset_.describe(rows[0].place) +
                      ": more than one option of this event happened");
  }
  if (fillsRest && rows.size() > 1 && outcome < 1 - kShareSlack) {
    // A rest that only rounding leaves is none.
    claims_.push_back(
        {probability > 1 - 1e-12 ? 0 : 1 - probability, 1 - outcome, optionLast_ + 1});
  }
  forecaster.forecasts.add(claims_);
  forecaster.events.push_back(rows[0].event);
}

void Collector::finish(bool fillsRest) {
  sortEvents();
  const auto key = [](const Filed& row) { return std::pair(row.event, row.claim.option); };
  for (std::size_t index = 0; index < filed_.size(); ++index) {
    std::vector<Filed> rows = std::move(filed_[index]);
    if (!std::ranges::is_sorted(rows, {}, key)) std::ranges::stable_sort(rows, {}, key);
    Forecaster& forecaster = dataset_.forecasters[index];
    forecaster.forecasts.reserve(rows.size());
    for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
      while (last < rows.size() && rows[last].event == rows[first].event) ++last;
      fileEvent(std::span(rows).subspan(first, last - first), fillsRest, forecaster);
    }
  }
  std::erase_if(dataset_.forecasters, [](const Forecaster& one) { return one.events.empty(); });
}

}  // namespace lavex::score
