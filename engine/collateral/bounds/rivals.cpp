#include "engine/collateral/bounds/rivals.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "engine/numeric/rows.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// Fictitious play for one node: outcomes answer the rivals so far, and rivals the outcomes so far.
struct NodeGame {
  // For every outcome, the node's log integrand is at most `margin` above the mean of those of the
  // first `rivalsKept` rivals.
  double margin = 0;
  std::size_t rivalsKept = 1;
  std::vector<std::size_t> rivals;
  // Summed over the rounds: each row at the rivals, and the outcomes' log integrands, under the
  // denominator at every node and under the numerator at this one.
  std::vector<double> rivalRows;
  std::vector<double> outcomes;
  double ownOutcomes = 0;
};

// A mixture's weights, then every indicator's rows.
class RowsByNode {
 public:
  explicit RowsByNode(const Mixture& mixture)
      : rows_{mixture.logWeights.data()}, columns_(mixture.nodes()) {
    for (std::size_t i = 0; i < mixture.indicators(); ++i) {
      for (int c = 0; c < mixture.categories(i); ++c) rows_.push_back(mixture.row(i, c).data());
    }
  }

  std::span<const double> row(std::size_t index) const { return {rows_[index], columns_.size()}; }
  // All of them at one node.
  std::span<const double> at(std::size_t node) {
    std::vector<double>& column = columns_[node];
    if (column.empty()) {
      column.resize(rows_.size());
      std::ranges::transform(rows_, column.begin(),
                             [node](const double* row) { return row[node]; });
    }
    return column;
  }
  double logProbability(std::span<const std::size_t> picks) const {
    std::vector<double> sum(columns_.size());
    for (const std::size_t pick : picks) addScaled(sum, 1, row(pick));
    return logSumExp(sum);
  }

 private:
  std::vector<const double*> rows_;
  std::vector<std::vector<double>> columns_;
};

class RivalSearch {
 public:
  RivalSearch(const Mixture& numerator, const Mixture& denominator)
      : games_(numerator.nodes()), own_(numerator), rival_(denominator), ends_{1} {
    // At first, each node is its own rival.
    std::vector<double> margins = numerator.logWeights;
    addScaled(margins, -1, denominator.logWeights);
    for (std::size_t i = 0; i < numerator.indicators(); ++i) {
      if (numerator.categories(i) == 0) continue;
      ends_.push_back(ends_.back() + numerator.categories(i));
      addLargestDifferences(rowsOf(numerator, i), rowsOf(denominator, i), margins);
    }
    for (std::size_t k = 0; k < games_.size(); ++k) games_[k] = {margins[k], 1, {k}};
    picks_.resize(ends_.size());
  }

  // Always plays the node with the greatest margin, until that is close to a real outcome, or to
  // what some node's margin cannot go below.
  Bracket run(double work) {
    constexpr int kRoundsAtOnce = 8;
    constexpr double kRoundsPerNode = 24;
    constexpr double kSlackAccepted = 0.05, kGainIgnored = 0.02;
    const auto nodes = static_cast<double>(games_.size());
    const double roundCost = 8.0 * ends_.back() + nodes * ends_.size();
    double reached = -std::numeric_limits<double>::infinity();
    double leastMargin = reached;
    for (double left = std::min(kRoundsPerNode * nodes, work / roundCost); left > 0;
         left -= kRoundsAtOnce) {
      const std::size_t k =
          std::ranges::max_element(games_, {}, &NodeGame::margin) - games_.begin();
      const double margin = games_[k].margin;
      if (Bracket{margin, reached}.isWithin(kSlackAccepted)) break;
      if (Bracket{margin, leastMargin}.isWithin(kGainIgnored)) break;
      for (int round = 0; round < kRoundsAtOnce; ++round)
        leastMargin = std::max(leastMargin, play(k));
      reached = std::max(reached, own_.logProbability(picks_) - rival_.logProbability(picks_));
    }
    return {sharedBound(), reached};
  }

 private:
  // Plays the outcome that is best against the rivals so far, and then the best rival. Returns a
  // margin that no rivals can beat.
  double play(std::size_t node) {
    NodeGame& game = games_[node];
    game.rivalRows.resize(ends_.back());
    game.outcomes.resize(games_.size());
    const auto rounds = static_cast<double>(game.rivals.size());
    addScaled(game.rivalRows, 1, rival_.at(game.rivals.back()));
    const std::span<const double> own = own_.at(node);
    margins_.assign(own.begin(), own.end());
    addScaled(margins_, -1 / rounds, game.rivalRows);
    double margin = 0;
    for (std::size_t slot = 0, from = 0; slot < ends_.size(); from = ends_[slot++]) {
      const std::size_t pick =
          std::max_element(&margins_[from], margins_.data() + ends_[slot]) - margins_.data();
      picks_[slot] = pick;
      margin += margins_[pick];
      game.ownOutcomes += own[pick];
      addScaled(game.outcomes, 1, rival_.row(pick));
    }
    if (margin < game.margin) game.margin = margin, game.rivalsKept = game.rivals.size();
    game.rivals.push_back(std::ranges::max_element(game.outcomes) - game.outcomes.begin());
    return (game.ownOutcomes - game.outcomes[game.rivals.back()]) / rounds;
  }

  // Each rival is shared among the nodes that use it, by their claims. Any claims give a bound, and
  // raising those of the worst nodes lowers it.
  double sharedBound() const {
    constexpr int kRounds = 30;
    constexpr double kLogClaimMin = -500;
    const auto rivalsOf = [](const NodeGame& game) {
      return std::span(game.rivals).first(game.rivalsKept);
    };
    std::vector<double> logClaims(games_.size());
    std::ranges::transform(games_, logClaims.begin(), &NodeGame::margin);
    std::vector<double> loads(games_.size());
    std::vector<double> ratios(games_.size());
    double bound = std::numeric_limits<double>::infinity();
    for (int round = 0; round < kRounds; ++round) {
      const double greatest = maximum(logClaims);
      std::ranges::fill(loads, 1e-300);
      for (std::size_t k = 0; k < games_.size(); ++k) {
        logClaims[k] = std::max(logClaims[k] - greatest, kLogClaimMin);
        const double share = std::exp(logClaims[k]) / static_cast<double>(games_[k].rivalsKept);
        for (const std::size_t rival : rivalsOf(games_[k])) loads[rival] += share;
      }
      takeLogs(loads);
      for (std::size_t k = 0; k < games_.size(); ++k) {
        double load = 0;
        for (const std::size_t rival : rivalsOf(games_[k])) load += loads[rival];
        ratios[k] =
            games_[k].margin - logClaims[k] + load / static_cast<double>(games_[k].rivalsKept);
      }
      bound = std::min(bound, maximum(ratios));
      addScaled(logClaims, 1, ratios);
    }
    return bound;
  }

  std::vector<NodeGame> games_;
  RowsByNode own_;
  RowsByNode rival_;
  // One past the last row of the weights, and of each indicator.
  std::vector<std::size_t> ends_;
  // The rows of the outcome played last.
  std::vector<std::size_t> picks_;
  std::vector<double> margins_;
};

}  // namespace

Bracket boundByRivals(const Mixture& numerator, const Mixture& denominator, double work) {
  // The search holds up to three tables of this size, and its time grows with it.
  constexpr std::size_t kValuesMax = 6'000'000;
  std::size_t valuesPerNode = numerator.nodes();
  for (std::size_t i = 0; i < numerator.indicators(); ++i) valuesPerNode += numerator.categories(i);
  if (numerator.nodes() * valuesPerNode > kValuesMax) return {};
  return RivalSearch(numerator, denominator).run(work);
}

}  // namespace lavex
