#include "tools/modelling/score/report.h"

#include <algorithm>
#include <future>
#include <map>

#include "api/files/text.h"

namespace lavex::score {
namespace {

using scoring::Losses;

constexpr std::size_t kFittedEventsMin = 10;
constexpr std::size_t kRankedEventsMin = 20;
constexpr std::size_t kThreadedEventsMin = 20'000;
constexpr std::size_t kAllPairsForecastersMax = 6;

void appendLoss(Losses& to, const Losses& from, std::size_t index) {
  to.brier.push_back(from.brier[index]);
  to.log.push_back(from.log[index]);
}

scoring::Summary summaryOf(const scoring::Forecasts& forecasts, const Losses& losses,
                           std::size_t bins) {
  scoring::Summary summary = summarize(forecasts, losses, bins);
  if (summary.events < scoring::kTestedEventsMin) summary.skillInterval.reset();
  return summary;
}

ForecasterReport reportOn(const Forecaster& forecaster, const Dataset& dataset,
                          const ReportOptions& options) {
  const scoring::Forecasts& forecasts = forecaster.forecasts;
  const auto fitted =
      static_cast<std::size_t>(options.train * static_cast<double>(forecasts.size()));
  const auto policy =
      forecasts.size() >= kThreadedEventsMin ? std::launch::async : std::launch::deferred;
  auto recalibration = std::async(policy, [&]() -> std::optional<scoring::Recalibration> {
    if (fitted < kFittedEventsMin || fitted >= forecasts.size()) return std::nullopt;
    return recalibrate(forecasts, fitted);
  });

  ForecasterReport report{&forecaster, scoring::lossesOf(forecasts)};
  report.window = options.window.value_or(scoring::defaultWindow(forecasts.size()));
  auto rolling =
      std::async(policy, [&] { return scoring::rollingLoss(report.losses.brier, report.window); });
  report.summary = summaryOf(forecasts, report.losses, options.bins);

  std::map<std::uint32_t, scoring::Forecasts> groups;
  for (std::size_t index = 0; !dataset.groups.empty() && index < forecasts.size(); ++index) {
    groups[dataset.events[forecaster.events[index]].group].add(forecasts[index]);
  }
  for (const auto& [group, own] : groups) {
    report.groups.push_back({dataset.groups[group], summaryOf(own, lossesOf(own), options.bins)});
  }

  report.rolling = rolling.get();
  report.recalibration = recalibration.get();
  return report;
}

void rank(std::vector<ForecasterReport>& all) {
  std::size_t longest = 0;
  for (const ForecasterReport& one : all) longest = std::max(longest, one.summary.events);
  for (ForecasterReport& one : all) {
    one.isRanked = one.summary.events >= kRankedEventsMin || 2 * one.summary.events > longest;
  }
  std::ranges::stable_sort(all, std::greater(), [](const ForecasterReport& one) {
    return std::pair(one.isRanked, one.adjustedSkill());
  });
}

void addPair(Report& report, const ForecasterReport& first, const ForecasterReport& second,
             std::optional<std::size_t> horizon) {
  const Dataset& dataset = *report.dataset;
  const std::vector<std::uint32_t>& ours = first.forecaster->events;
  const std::vector<std::uint32_t>& theirs = second.forecaster->events;
  std::pair<Losses, Losses> common;
  std::map<std::uint32_t, std::pair<Losses, Losses>> groups;
  for (std::size_t our = 0, their = 0; our < ours.size(); ++our) {
    while (their < theirs.size() && theirs[their] < ours[our]) ++their;
    if (their == theirs.size() || theirs[their] != ours[our]) continue;
    const auto append = [&](std::pair<Losses, Losses>& both) {
      appendLoss(both.first, first.losses, our);
      appendLoss(both.second, second.losses, their);
    };
    append(common);
    if (!dataset.groups.empty()) append(groups[dataset.events[ours[our]].group]);
  }
  if (common.first.brier.empty()) return;

  PairReport pair{first.forecaster->name, second.forecaster->name,
                  compare(common.first, common.second, horizon)};
  for (const auto& [group, both] : groups) {
    pair.groups.push_back({dataset.groups[group], compare(both.first, both.second, horizon)});
  }
  report.pairs.push_back(std::move(pair));
}

void addPairs(Report& report, const ReportOptions& options) {
  const std::vector<ForecasterReport>& all = report.forecasters;
  if (!options.against.empty()) {
    const auto keyOf = [](const ForecasterReport& one) {
      return files::labelKey(one.forecaster->name);
    };
    const auto yardstick = std::ranges::find(all, files::labelKey(options.against), keyOf);
    if (yardstick == all.end())
      files::Cell{options.against, 0, "--against"}.refuse("is not one of the forecasters");
    for (const ForecasterReport& other : all) {
      if (&other != &*yardstick) addPair(report, other, *yardstick, options.horizon);
    }
    return;
  }
  const std::size_t firsts = all.size() <= kAllPairsForecastersMax ? all.size() : 1;
  for (std::size_t first = 0; first < firsts; ++first) {
    for (std::size_t second = first + 1; second < all.size(); ++second) {
      addPair(report, all[first], all[second], options.horizon);
    }
  }
}

}  // namespace

Report makeReport(const Dataset& dataset, const ReportOptions& options) {
  Report report{&dataset};
  for (const Forecaster& forecaster : dataset.forecasters) {
    report.forecasters.push_back(reportOn(forecaster, dataset, options));
    if (!options.progress) continue;
    options.progress(static_cast<double>(report.forecasters.size()) /
                     static_cast<double>(dataset.forecasters.size()));
  }
  rank(report.forecasters);
  addPairs(report, options);
  return report;
}

}  // namespace lavex::score
