#include "engine/bounds/rivals.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// Fictitious play for one node: outcomes answer the rivals so far, and rivals the outcomes so far.
struct Duel {
  // The node's own log likelihoods, and the sum of the rivals', for every row.
  std::vector<double> own;
  std::vector<double> rivals;
  // How often each node has been the rival.
  std::vector<double> turns;
  // The outcomes' summed log integrands under the denominator.
  std::vector<double> outcomes;
  double rounds = 0;
  // The sum of t log t over `turns`.
  double concentration = 0;
};

class RivalSearch {
 public:
  RivalSearch(const Mixture& numerator, const Mixture& denominator)
      : duels_(numerator.nodes()), own_(rowsOf(numerator)), rival_(rowsOf(denominator)) {
    ends_.push_back(1);
    for (std::size_t i = 0; i < numerator.indicators(); ++i) {
      if (numerator.categories(i) > 0) ends_.push_back(ends_.back() + numerator.categories(i));
    }
    for (std::size_t k = 0; k < duels_.size(); ++k) {
      for (const double* row : rival_) rivalsByNode_.push_back(row[k]);
    }
  }

  double run() {
    constexpr int kRoundsAtOnce = 8;
    constexpr double kWorkMax = 3e8, kRoundsPerNode = 24;
    const auto nodes = static_cast<double>(duels_.size());
    const double roundCost = 8.0 * own_.size() + nodes * ends_.size();
    std::vector<double> shares(duels_.size());
    for (std::size_t k = 0; k < shares.size(); ++k) shares[k] = play(k, 1);
    for (double left = std::min(kRoundsPerNode * nodes, kWorkMax / roundCost); left > 0;
         left -= kRoundsAtOnce) {
      const std::size_t k = std::ranges::max_element(shares) - shares.begin();
      shares[k] = std::min(shares[k], play(k, kRoundsAtOnce));
    }
    return logSumExp(shares);
  }

 private:
  static std::vector<const double*> rowsOf(const Mixture& mixture) {
    std::vector<const double*> rows{mixture.logWeights.data()};
    for (std::size_t i = 0; i < mixture.indicators(); ++i) {
      for (int c = 0; c < mixture.categories(i); ++c) rows.push_back(mixture.row(i, c).data());
    }
    return rows;
  }

  // The least bound on the node's log share met in these rounds. With the rivals' frequencies as
  // q, Jensen's inequality gives log P(x) >= E_q[log integrand] + entropy(q).
  double play(std::size_t node, int rounds) {
    Duel& duel = duels_[node];
    if (duel.rounds == 0) {
      for (const double* row : own_) duel.own.push_back(row[node]);
      duel.rivals.resize(own_.size());
      duel.turns.resize(duels_.size());
      duel.outcomes.resize(duels_.size());
    }
    double least = std::numeric_limits<double>::infinity();
    for (int round = 0; round < rounds; ++round) {
      const std::size_t rival =
          duel.rounds == 0 ? node : std::ranges::max_element(duel.outcomes) - duel.outcomes.begin();
      addScaled(duel.rivals, 1, std::span(rivalsByNode_).subspan(rival * own_.size()));
      const double turns = ++duel.turns[rival];
      duel.concentration +=
          turns * std::log(turns) - (turns - 1) * std::log(std::max(turns - 1, 1.0));
      ++duel.rounds;
      least =
          std::min(least, answer(duel) - std::log(duel.rounds) + duel.concentration / duel.rounds);
    }
    return least;
  }

  // Plays the outcome that is best against the rivals so far, and returns its margin over them.
  double answer(Duel& duel) {
    margins_ = duel.own;
    addScaled(margins_, -1 / duel.rounds, duel.rivals);
    double total = 0;
    auto from = margins_.begin();
    for (const std::size_t end : ends_) {
      const auto best = std::max_element(from, margins_.begin() + end);
      total += *best;
      addScaled(duel.outcomes, 1, {rival_[best - margins_.begin()], duels_.size()});
      from = margins_.begin() + end;
    }
    return total;
  }

  std::vector<Duel> duels_;
  // The weights, then every indicator's rows.
  std::vector<const double*> own_;
  std::vector<const double*> rival_;
  std::vector<std::size_t> ends_;
  std::vector<double> rivalsByNode_;
  std::vector<double> margins_;
};

}  // namespace

double boundByRivals(const Mixture& numerator, const Mixture& denominator) {
  // The search holds three tables of this size, and its time grows with it.
  constexpr std::size_t kValuesMax = 6'000'000;
  std::size_t valuesPerNode = numerator.nodes();
  for (std::size_t i = 0; i < numerator.indicators(); ++i) valuesPerNode += numerator.categories(i);
  if (numerator.nodes() * valuesPerNode > kValuesMax)
    return std::numeric_limits<double>::infinity();
  return RivalSearch(numerator, denominator).run();
}

}  // namespace lavex
