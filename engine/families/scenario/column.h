#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/model/packed.h"
#include "engine/model/terms.h"
#include "engine/model/tilts.h"

namespace lavex::scenarios {

// One question in one scenario, in natural parameters: the log-odds of YES, or a normal value's
// median and the log of its standard deviation, in positions.
struct Curve {
  double location = 0;
  double logSpread = 0;

  bool operator==(const Curve&) const = default;
};

using Curves = std::vector<Curve>;

// Refuses an estimate of the wrong kind, or past a limit.
Curve curveOf(const Answers& answers, const Estimate& estimate);
// The nearest curve within the limits, or within the far wider hard ones.
Curve limited(const Answers& answers, Curve curve, bool isHard = false);
// from + share * (to - base)
Curve displaced(Curve from, Curve base, Curve to, double share);

void packCurves(const Answers& answers, const Curves& curves, Packed& packed);
Curves unpackCurves(const Answers& answers, std::size_t count, PackedReader& reader);

// The mean and standard deviation of a question's category. Unlike a curve, these change only when
// probabilities do, so they are what scenarios are compared by.
struct Moments {
  double mean = 0;
  double sd = 0;
};

// One question in every scenario. States share it until it changes, and its tables are worked out
// when they are first needed.
class Column {
 public:
  // Only a binned question takes a tilt. Everything but curves() is then of the tilted one.
  Column(const Answers& answers, Curves curves, std::shared_ptr<const Tilt> tilt = nullptr)
      : answers_(answers), curves_(std::move(curves)), tilt_(std::move(tilt)) {}
  std::shared_ptr<const Column> with(Curves curves) const {
    return std::make_shared<const Column>(answers_, std::move(curves), tilt_);
  }
  bool isTilted() const { return tilt_ != nullptr; }

  const Answers& answers() const { return answers_; }
  const Curves& curves() const { return curves_; }

  // P(category | scenario) and its log, category after category.
  std::span<const double> chances() const { return tables().chances; }
  std::span<const double> logs() const { return tables().logs; }
  std::span<const double> logs(Category category) const {
    return logs().subspan(category * curves_.size(), curves_.size());
  }
  std::span<const Moments> moments() const { return tables().moments; }

  // Of the scenarios mixed in these shares, which sum to 1.
  Estimate estimate(std::span<const double> shares) const;
  std::vector<double> categories(std::span<const double> shares) const;

  // The curves, with those of the `members` moved alike until their mix gives `target`. Clears
  // `lands` if a tilt keeps it from getting there.
  Curves fitted(std::span<const std::size_t> members, std::span<const double> shares,
                const Estimate& target, bool& lands) const;

 private:
  struct Tables {
    std::vector<double> chances;
    std::vector<double> logs;
    std::vector<Moments> moments;
  };

  const Tables& tables() const;
  void tabulate() const;
  double quantile(std::span<const double> shares, double level) const;
  // A value's median, and the log sd of a normal with the width of its 80% interval.
  Curve summary(std::span<const double> shares) const;
  // With the members' curves shifted and stretched alike, so that `from` would become `to`.
  Curves mapped(std::span<const std::size_t> members, Curve from, Curve to) const;
  double oddsShift(std::span<const double> shares, double probability) const;

  Answers answers_;
  Curves curves_;
  std::shared_ptr<const Tilt> tilt_;
  mutable std::once_flag tabulated_;
  mutable Tables tables_;
};

using ColumnPtr = std::shared_ptr<const Column>;

}  // namespace lavex::scenarios
