#include "engine/model/tilts.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/numeric/vector.h"

namespace lavex {

Tilt::Tilt(std::vector<double> logs)
    : logs_(std::move(logs)),
      peak_(std::ranges::max(logs_)),
      range_(peak_ - std::ranges::min(logs_)) {
  weights_.reserve(logs_.size());
  for (const double log : logs_) weights_.push_back(std::exp(log - peak_));
}

void Tilt::applyTo(std::span<double> rows, std::span<double> logFactors, double sign) const {
  const int categories = static_cast<int>(logs_.size());
  const std::size_t nodes = rows.size() / categories;
  const auto row = [&](int c) { return rows.subspan(c * nodes, nodes); };
  std::vector<double> peaks(nodes, -std::numeric_limits<double>::infinity());
  for (int c = 0; c < categories; ++c) {
    const std::span<double> logs = row(c);
    const double shift = logWeight(c);
    for (std::size_t k = 0; k < nodes; ++k) peaks[k] = std::max(peaks[k], logs[k] += shift);
  }
  std::vector<double> sums(nodes);
  std::vector<double> terms(nodes);
  for (int c = 0; c < categories; ++c) {
    addScaled(row(c), -1, peaks);
    exponentiate(row(c), 0, terms);
    addScaled(sums, 1, terms);
  }
  takeLogs(sums);
  for (int c = 0; c < categories; ++c) addScaled(row(c), -1, sums);
  if (logFactors.empty()) return;
  addScaled(logFactors, sign, peaks);
  addScaled(logFactors, sign, sums);
}

Tilts Tilts::plus(std::span<const Change> changes) const {
  if (changes.empty()) return *this;
  std::vector<std::shared_ptr<const Tilt>> rows;
  if (rows_) rows = *rows_;
  Tilts next = *this;
  for (const auto& [i, added] : changes) {
    rows.resize(std::max(rows.size(), i + 1));
    std::vector<double> logs = added;
    if (const auto& old = rows[i]) {
      std::ranges::transform(logs, old->logs(), logs.begin(), std::plus());
      next.varying_ -= old->range() > 0 ? 1 : 0;
    }
    const bool isZero = std::ranges::all_of(logs, [](double log) { return log == 0; });
    rows[i] = isZero ? nullptr : std::make_shared<const Tilt>(std::move(logs));
    next.varying_ += !isZero && rows[i]->range() > 0 ? 1 : 0;
  }
  if (std::ranges::count(rows, nullptr) == std::ssize(rows)) return {};
  next.rows_ = std::make_shared<const decltype(rows)>(std::move(rows));
  return next;
}

double Tilts::logConstant(const Roster& roster, Evidence evidence) const {
  double sum = 0;
  for (std::size_t i = 0; rows_ && i < rows_->size(); ++i) {
    const Tilt* tilt = (*rows_)[i].get();
    if (tilt == nullptr) continue;
    const Category answer = roster[i].answerIn(evidence);
    sum += answer == kLeftOut ? tilt->peak() : tilt->logs()[answer];
  }
  return sum;
}

}  // namespace lavex
