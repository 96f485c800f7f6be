#include "tools/modelling/score/revisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace lavex::score {
namespace {

// Forecasts rounded to whole percents can miss a sum of 1 by this much.
constexpr double kWholeSlack = 0.02;

// An option's probability as it stands, and its integral over time.
struct Standing {
  double probability = 0;
  double since = 0;
  double integral = 0;

  void set(double next, double time) {
    integral += probability * (time - since);
    probability = next;
    since = time;
  }
};

}  // namespace

void Revisions::note(const FiledClaim& row, std::string_view remark) {
  notes_[row.place.file].add(row.place.line, remark);
}

void Revisions::refuseClash(const FiledClaim& first, const FiledClaim& second) const {
  if (!timeProblem_.empty())
    files::refuseFile("cannot put revised forecasts in order: " + timeProblem_);
  files::refuseFile(fmt::format(
      "{} and {} forecast the same thing, and neither is known to be the later; name the column "
      "that says when with --time, or what tells them apart with --event, --option or "
      "--forecaster, or keep one with --where",
      dataset_.describe(first.place), dataset_.describe(second.place)));
}

// Rows that clash do no harm if a later one replaces both, unless they are averaged.
void Revisions::sortInTime(std::span<const FiledClaim> rows) {
  const bool isTimed =
      std::ranges::none_of(rows, [](const FiledClaim& row) { return std::isnan(row.time); });
  rows_.assign(rows.begin(), rows.end());
  for (FiledClaim& row : rows_) row.time = isTimed ? row.time : 0;
  std::ranges::stable_sort(rows_, {}, &FiledClaim::time);
  std::map<std::uint32_t, double> lastTimes;
  for (const FiledClaim& row : rows_) lastTimes[row.claim.option] = row.time;
  for (std::size_t at = 1; at < rows_.size(); ++at) {
    const FiledClaim& first = rows_[at - 1];
    const FiledClaim& second = rows_[at];
    if (first.time != second.time || first.claim.option != second.claim.option) continue;
    if (first.claim.probability == second.claim.probability) {
      for (const FiledClaim* twin : {&first, &second}) note(*twin, "a repeated row counts once");
    } else if (averages_ || first.time == lastTimes[first.claim.option]) {
      refuseClash(first, second);
    }
  }
  for (const FiledClaim& row : rows_) {
    if (row.time == lastTimes[row.claim.option]) continue;
    note(row, averages_ ? "revised later, so the average over time is scored"
                        : "revised later, so only the latest is scored; see --revisions");
  }
}

void Revisions::merge(std::span<const FiledClaim> rows, double end,
                      std::vector<scoring::Claim>& claims) {
  claims.clear();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const scoring::Claim& claim = rows[at].claim;
    if (claims.empty() || claims.back().option != claim.option) claims.push_back(claim);
    if (claims.back().outcome == claim.outcome) continue;
    files::refuseFile(fmt::format("{} gives its option another outcome than {} does",
                                  dataset_.describe(rows[at].place),
                                  dataset_.describe(rows[at - 1].place)));
  }
  if (claims.size() == rows.size()) return;

  sortInTime(rows);
  std::map<std::uint32_t, Standing> standing;
  for (std::size_t at = 0; at < rows_.size();) {
    const double time = rows_[at].time;
    std::map<std::uint32_t, double> stated;
    for (; at < rows_.size() && rows_[at].time == time; ++at) {
      stated[rows_[at].claim.option] = rows_[at].claim.probability;
    }
    double sum = 0;
    for (const auto& [option, probability] : stated) sum += probability;
    // A whole forecast withdraws the options that it does not name.
    if (sum > 1 - kWholeSlack) {
      for (auto& [option, own] : standing) own.set(0, time);
    }
    for (const auto& [option, probability] : stated) standing[option].set(probability, time);
  }
  const double duration = end - rows_[0].time;
  const bool isAveraged = averages_ && rows_.back().time > rows_[0].time;
  for (scoring::Claim& claim : claims) {
    Standing& own = standing[claim.option];
    claim.probability = own.probability;
    if (!isAveraged) continue;
    own.set(0, end);
    claim.probability = std::clamp(own.integral / duration, 0.0, 1.0);
  }
}

}  // namespace lavex::score
