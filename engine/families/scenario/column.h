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

// One question in one scenario, in natural parameters: the log-odds of YES, or a value's median and
// the log of its standard deviation, in positions.
struct Curve {
  double location = 0;
  double logSpread = 0;
  // Form::twoPieceNormal: the sd is 1 + skew times as large above the median, and 1 - skew below.
  double skew = 0;
  // Form::categorical, in place of the others: each answer's log probability, up to a constant.
  std::vector<double> logs;

  bool operator==(const Curve&) const = default;
};

using Curves = std::vector<Curve>;

// The simplest form in which a question can open at this forecast.
Form formOf(const Answers& answers, const Forecast& forecast);
// Refuses an estimate of the wrong kind, or past a limit.
Curve curveOf(const Answers& answers, Form form, const Estimate& estimate);
// The nearest curve within the limits, or within the far wider hard ones.
Curve limited(const Answers& answers, Curve curve, bool isHard = false);
// from + share * (to - base)
Curve displaced(Curve from, const Curve& base, const Curve& to, double share);
double distanceBetween(const Curve& first, const Curve& second);

void packCurves(const Indicator& indicator, const Curves& curves, Packed& packed);
Curves unpackCurves(const Indicator& indicator, std::size_t count, PackedReader& reader);

// The mean and standard deviation of a question's category. Unlike a curve, these change only when
// probabilities do, so they are what scenarios are compared by.
struct Moments {
  double mean = 0;
  double sd = 0;
  // For a choice, whose categories have no order to take a mean over: their probabilities.
  std::vector<double> chances;
};

// One question in every scenario. States share it until it changes, and its tables are worked out
// when they are first needed.
class Column {
 public:
  // Only a binned question takes a tilt. Everything but curves() is then of the tilted one.
  Column(const Answers& answers, Form form, Curves curves,
         std::shared_ptr<const Tilt> tilt = nullptr)
      : answers_(answers), form_(form), curves_(std::move(curves)), tilt_(std::move(tilt)) {}
  std::shared_ptr<const Column> with(Curves curves) const {
    return std::make_shared<const Column>(answers_, form_, std::move(curves), tilt_);
  }
  bool isTilted() const { return tilt_ != nullptr; }

  const Answers& answers() const { return answers_; }
  Form form() const { return form_; }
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
  // `lands` if it does not get there.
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
  Curves mapped(std::span<const std::size_t> members, const Curve& from, const Curve& to) const;
  double oddsShift(std::span<const double> shares, double probability) const;
  Curves reweighted(std::span<const std::size_t> members, std::span<const double> shares,
                    std::span<const double> prices, bool& lands) const;

  Answers answers_;
  Form form_;
  Curves curves_;
  std::shared_ptr<const Tilt> tilt_;
  mutable std::once_flag tabulated_;
  mutable Tables tables_;
};

using ColumnPtr = std::shared_ptr<const Column>;

}  // namespace lavex::scenarios
