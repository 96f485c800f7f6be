#include "tools/modelling/fit/graded_response.h"

#include <algorithm>
#include <cmath>

#include "engine/numeric/normal.h"

namespace lavex::fit {

GradedResponse::GradedResponse(std::span<const double> logGaps) {
  for (const double logGap : logGaps) cuts_.push_back(cuts_.back() + std::exp(logGap));
}

std::vector<double> GradedResponse::start(std::span<const double> frequencies, double sd) {
  double below = frequencies[0];
  std::vector<double> point{-sd * normalQuantile(below)};
  for (std::size_t c = 1; c + 1 < frequencies.size(); ++c) {
    const double gap = normalQuantile(below + frequencies[c]) - normalQuantile(below);
    point.push_back(std::log(sd * gap));
    below += frequencies[c];
  }
  return point;
}

Distribution GradedResponse::chances(double mean, double sd) const {
  // Keeps logarithms and quotients finite.
  constexpr double kChanceMin = 1e-250;
  Distribution all(cuts_.size() + 1);
  for (std::size_t c = 0; c < all.size(); ++c) {
    const double from = c == 0 ? -HUGE_VAL : (cuts_[c - 1] - mean) / sd;
    const double to = c == cuts_.size() ? HUGE_VAL : (cuts_[c] - mean) / sd;
    // In the upper tail the mirrored form keeps its digits.
    const double chance =
        from > 0 ? normalCdf(-from) - normalCdf(-to) : normalCdf(to) - normalCdf(from);
    all[c] = std::max(chance, kChanceMin);
  }
  return all;
}

void GradedResponse::addTo(Rows& table, std::size_t first, std::span<const double> t) const {
  for (std::size_t k = 0; k < t.size(); ++k) {
    const Distribution chance = chances(t[k]);
    for (std::size_t c = 0; c < chance.size(); ++c) table[first + c][k] += std::log(chance[c]);
  }
}

GradedResponse::Derivatives GradedResponse::differentiate(const Rows& sums, std::size_t first,
                                                          std::span<const double> t) const {
  const std::size_t gaps = cuts_.size() - 1;
  Derivatives result{std::vector<double>(t.size()), std::vector<double>(t.size()),
                     std::vector<double>(gaps), std::vector<double>(gaps)};
  std::vector<double> cutScore(cuts_.size());
  for (std::size_t k = 0; k < t.size(); ++k) {
    const Distribution chance = chances(t[k]);
    double count = 0;
    double lowerDensity = 0;
    for (std::size_t c = 0; c < chance.size(); ++c) {
      const double upperDensity = c < cuts_.size() ? normalDensity(t[k] - cuts_[c]) : 0;
      const double slope = lowerDensity - upperDensity;
      const double given = sums[first + c][k];
      result.score[k] += given * slope / chance[c];
      result.information[k] += slope * slope / chance[c];
      if (c < cuts_.size()) cutScore[c] += given * upperDensity / chance[c];
      if (c > 0) cutScore[c - 1] -= given * lowerDensity / chance[c];
      if (c > 0 && c <= gaps) result.gapInformation[c - 1] += given;
      count += given;
      lowerDensity = upperDensity;
    }
    result.information[k] *= count;
  }
  // Widening a gap moves every cut point above it.
  double above = 0;
  for (std::size_t gap = gaps; gap-- > 0;) {
    above += cutScore[gap + 1];
    result.gapScore[gap] = above * (cuts_[gap + 1] - cuts_[gap]);
  }
  return result;
}

}  // namespace lavex::fit
