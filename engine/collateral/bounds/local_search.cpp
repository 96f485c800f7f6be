#include "engine/collateral/bounds/local_search.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

bool hasRow(const Mixture& mixture, std::size_t indicator, Category category) {
  return category != kLeftOut && indicator < mixture.indicators() &&
         mixture.categories(indicator) > 0;
}

}  // namespace

LocalSearch::LocalSearch(std::span<const LogTerm> terms) : terms_(terms) {
  for (const LogTerm& term : terms) {
    categories_.resize(std::max(categories_.size(), term.mixture->indicators()));
    for (std::size_t i = 0; i < term.mixture->indicators(); ++i) {
      categories_[i] = std::max(categories_[i], static_cast<Category>(term.mixture->categories(i)));
    }
  }
}

double LocalSearch::maximize(Outcome& outcome) {
  sums_.clear();
  for (const LogTerm& term : terms_) sums_.push_back(term.mixture->logWeights);
  for (std::size_t i = 0; i < categories_.size(); ++i) add(i, outcome[i], 1);
  double best = valueWith(0, kLeftOut);
  // The most telling indicator goes first, or others would lead away from where it pays.
  const std::size_t start = mostInfluential(outcome);
  for (bool improved = true; improved;) {
    improved = false;
    for (std::size_t turn = 0; turn < categories_.size(); ++turn) {
      const std::size_t i = (start + turn) % categories_.size();
      add(i, outcome[i], -1);
      for (Category c = 0; c < categories_[i]; ++c) {
        const double value = c == outcome[i] ? best : valueWith(i, c);
        if (value > best + 1e-9) best = value, outcome[i] = c, improved = true;
      }
      add(i, outcome[i], 1);
    }
  }
  return best;
}

void LocalSearch::add(std::size_t indicator, Category category, double sign) {
  for (std::size_t t = 0; t < terms_.size(); ++t) {
    const Mixture& mixture = *terms_[t].mixture;
    if (hasRow(mixture, indicator, category)) {
      addScaled(sums_[t], sign, mixture.row(indicator, category));
    }
  }
}

double LocalSearch::valueWith(std::size_t indicator, Category category) {
  double value = 0;
  for (std::size_t t = 0; t < terms_.size(); ++t) {
    const Mixture& mixture = *terms_[t].mixture;
    const std::vector<double>& sum = sums_[t];
    scratch_.resize(sum.size());
    value += terms_[t].coefficient *
             (hasRow(mixture, indicator, category)
                  ? logSumExpOfRows(std::array{sum.data(), mixture.row(indicator, category).data()},
                                    scratch_)
                  : logSumExp(sum));
  }
  return value;
}

std::size_t LocalSearch::mostInfluential(const Outcome& outcome) {
  std::pair best(-std::numeric_limits<double>::infinity(), std::size_t{0});
  for (std::size_t i = 0; i < categories_.size(); ++i) {
    add(i, outcome[i], -1);
    for (Category c = 0; c < categories_[i]; ++c) best = std::max(best, {valueWith(i, c), i});
    add(i, outcome[i], 1);
  }
  return best.second;
}

}  // namespace lavex
