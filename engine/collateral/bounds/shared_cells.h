#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/mixture.h"

// A bound on the summed loss of many legs on one latent. The outcomes are split into cells by
// where they put the latent, and each leg is bounded in each cell. Legs that pull opposite ways
// then offset each other, however unlike their states are. docs/contributors/netting.md has the
// proof.
namespace lavex {

// One leg on equally spaced nodes of its own, a multiple of kRelaxedNodes.
struct LegTable {
  // What the leg loses, at most, by the mean of its log ratio under the base's posterior.
  enum class Mean : std::uint8_t {
    // log E[exp ratio], where the base is the state after.
    exponential,
    // E[ratio], where the base is the state before.
    arithmetic
  };

  Mixture base;
  // log(before / after), with rows only for the indicators that the leg changes.
  Mixture ratio;
  Mean mean = Mean::exponential;
  double liquidity = 1;
  // About how many of the reference's steps one of the base's makes. Any positive value is safe.
  double stepRatio = 1;
  // Whether the nodes are too far apart to integrate on. The base must then be log-concave, and the
  // ratio must not rise above the straight lines between its values.
  bool isCoarse = false;
};

class SharedCells {
 public:
  // Makes one cut or more by where the reference's posterior peaks. Any reference is safe, and one
  // like the legs' own states is tight. More `multipliers` are tighter too. None may be negative,
  // and each is scaled by a leg's stepRatio.
  SharedCells(const Mixture& reference, std::size_t cuts, std::span<const double> multipliers);

  void add(LegTable leg);
  // Over all outcomes.
  double bound() const;

 private:
  // The outcomes above a cut are those for which weights + the sum of their answers' sizes >= 0.
  struct Cut {
    double weights = 0;
    // By answer.
    std::vector<double> sizes;
  };

  // The loss of each outcome in the cell is at most `common` plus its answers' entries.
  struct CellLoss {
    double common = 0;
    std::vector<double> byAnswer;
  };

  // The log integrands that lie furthest down and furthest up in one cell.
  struct Extremes;

  std::vector<Extremes> extremesOf(LegTable& leg) const;
  void addAnswerByAnswer(const LegTable& leg, std::span<const Extremes> cells);
  void addAllAtOnce(const LegTable& leg, std::span<const Extremes> cells);
  // At each node, the most that one worth for each answer adds up to in a cell.
  void boundInCell(std::size_t cell, std::span<const double> worths, std::span<double> most) const;

  std::size_t indicators() const { return firstAnswer_.size() - 1; }

  // Where each indicator's answers start among all answers.
  std::vector<std::size_t> firstAnswer_;
  std::vector<Cut> cuts_;
  std::vector<double> multipliers_;
  // Cell c lies above cut c - 1 and not above cut c.
  std::vector<CellLoss> losses_;
};

}  // namespace lavex
