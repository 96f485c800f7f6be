#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "engine/model/roster.h"

// Shares tilt a market's model P, as in Hanson's logarithmic market scoring rule (LMSR):
//
//   Q(x) = P(x) * exp(sum_i tilt_i(x_i))
//
// The market believes Q / Z, where Z sums Q over the outcomes that agree with the evidence.
namespace lavex {

// One question's tilt: for each answer, the shares that are out divided by the liquidity.
class Tilt {
 public:
  explicit Tilt(std::vector<double> logs);

  std::span<const double> logs() const { return logs_; }
  double peak() const { return peak_; }
  // The peak less the least entry. At 0 the tilt changes no probability.
  double range() const { return range_; }
  // An answer's entry less the peak, and the exponential of that.
  double logWeight(int category) const { return logs_[category] - peak_; }
  double weight(int category) const { return weights_[category]; }

  // For a yes/no question: what it adds to the log-odds of YES.
  double oddsShift() const { return logs_[kYes] - logs_[kNo]; }

  // Takes rows of log P(category | node) to the tilted ones. Adds `sign` times the log of
  // sum_c P(c | node) * weight(c) to `logFactors`, unless that is empty.
  void applyTo(std::span<double> rows, std::span<double> logFactors = {}, double sign = 1) const;

 private:
  std::vector<double> logs_;
  std::vector<double> weights_;
  double peak_;
  double range_;
};

// The tilts of all a market's questions. A copy shares them.
class Tilts {
 public:
  // Whether every entry is 0.
  bool isEmpty() const { return !rows_; }
  // Whether any of them changes a probability.
  bool any() const { return varying_ > 0; }
  // Null unless this question's tilt changes a probability.
  const Tilt* of(std::size_t indicator) const {
    const Tilt* tilt = stored(indicator);
    return tilt != nullptr && tilt->range() > 0 ? tilt : nullptr;
  }
  // Null if all its entries are 0.
  const Tilt* stored(std::size_t indicator) const {
    return rows_ && indicator < rows_->size() ? (*rows_)[indicator].get() : nullptr;
  }

  struct Change {
    std::size_t indicator = 0;
    // Added to each answer's entry.
    std::vector<double> logs;
  };
  Tilts plus(std::span<const Change> changes) const;

  // The part of log Z that needs no integration: the entry of each answer in the evidence, and the
  // peak of every other question.
  double logConstant(const Roster& roster, Evidence evidence) const;

  bool isSharedWith(const Tilts& other) const { return rows_ == other.rows_; }

 private:
  std::shared_ptr<const std::vector<std::shared_ptr<const Tilt>>> rows_;
  std::size_t varying_ = 0;
};

// What a state holds beside its roster and its model's parameters. No leg's payoff depends on it.
struct Overlay {
  Tilts tilts;
  // An affine map of the displayed latents, which keeps them from jumping when a question closes.
  // Its family knows its layout. Null for the identity.
  std::shared_ptr<const std::vector<double>> axis;
  // Set in the bare model of a tilted market. Not stored.
  bool wasTilted = false;

  // The usual limits apply to what is displayed. Under tilts the parameters differ from that, and
  // have only the far wider hard limits.
  bool hasHardLimitsOnly() const { return wasTilted || tilts.any(); }
};

}  // namespace lavex
