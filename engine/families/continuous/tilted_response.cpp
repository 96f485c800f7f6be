#include "engine/families/continuous/tilted_response.h"

#include <algorithm>
#include <functional>

#include "engine/model/binned.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

// Keeps a table of rows in the cache.
constexpr std::size_t kNodesPerTable = 256;

bool isTiltedLine(const TiltedResponse& question) {
  return !question.response.isBinned() &&
         (question.tilt == nullptr || question.tilt->range() <= kTiltRangeMax);
}

TiltedLine tiltedLineOf(const TiltedResponse& question) {
  const Line line = question.response.curve.line();
  if (question.tilt == nullptr) return {line};
  return {line, question.tilt->weight(kNo), question.tilt->weight(kYes)};
}

// A stretch of a question's nodes, with each answer's probability there up to a factor per node.
class Stretch {
 public:
  explicit Stretch(const TiltedResponse& question) : question_(question) {}

  void fill(std::span<const double> nodes) {
    const int categories = question_.response.categories;
    rows_.resize(nodes.size() * categories);
    totals_.assign(nodes.size(), 0);
    if (question_.response.isBinned()) {
      // The floor keeps a total far from underflow.
      fillBins(question_.response.bins(), nodes, rows_);
    } else {
      question_.fillRows(nodes, rows_);
      exponentiate(rows_, 0, rows_);
    }
    for (int c = 0; c < categories; ++c) addScaled(totals_, weight(c), row(c));
  }

  // The probability of answer c at node k is weight(c) * row(c)[k] / totals()[k].
  double weight(int c) const {
    return question_.tilt != nullptr && question_.response.isBinned() ? question_.tilt->weight(c)
                                                                      : 1;
  }
  std::span<const double> row(int c) const {
    return std::span(rows_).subspan(c * totals_.size(), totals_.size());
  }
  std::span<double> totals() { return totals_; }

 private:
  const TiltedResponse& question_;
  std::vector<double> rows_;
  std::vector<double> totals_;
};

// Calls `visit` with the first node and the number of nodes of each stretch.
template <typename Visit>
void forEachStretch(std::size_t nodes, const Visit& visit) {
  for (std::size_t first = 0; first < nodes; first += kNodesPerTable) {
    visit(first, std::min(kNodesPerTable, nodes - first));
  }
}

void addLogFactor(const TiltedResponse& question, std::span<const double> nodes, double sign,
                  std::span<double> sums) {
  if (!question.response.isBinned()) {
    std::vector<double> rows(2 * nodes.size());
    question.response.fillRows(nodes, rows);
    question.tilt->applyTo(rows, sums, sign);
    return;
  }
  Stretch stretch(question);
  forEachStretch(nodes.size(), [&](std::size_t first, std::size_t count) {
    stretch.fill(nodes.subspan(first, count));
    takeLogs(stretch.totals());
    addScaled(sums.subspan(first, count), sign, stretch.totals());
  });
}

}  // namespace

void TiltedResponse::fillRows(std::span<const double> nodes, std::span<double> rows) const {
  response.fillRows(nodes, rows);
  if (tilt != nullptr) tilt->applyTo(rows);
}

std::vector<double> TiltedResponse::averages(std::span<const double> nodes,
                                             std::span<const double> weights) const {
  if (isTiltedLine(*this)) {
    const auto [no, yes] = averageTilted(response.link, tiltedLineOf(*this), nodes, weights);
    return {no, yes};
  }
  std::vector<double> sums(response.categories);
  Stretch stretch(*this);
  forEachStretch(nodes.size(), [&](std::size_t first, std::size_t count) {
    stretch.fill(nodes.subspan(first, count));
    const std::span<double> shares = stretch.totals();
    std::ranges::transform(weights.subspan(first, count), shares, shares.begin(), std::divides());
    for (int c = 0; c < response.categories; ++c)
      sums[c] += stretch.weight(c) * dot(shares, stretch.row(c));
  });
  return sums;
}

void addLogFactors(std::span<const TiltedResponse> questions, std::span<const double> nodes,
                   double sign, std::span<double> sums) {
  std::vector<TiltedLine> tiltedLines;
  tiltedLines.reserve(questions.size());
  Link link = Link::probit;
  for (const TiltedResponse& question : questions) {
    if (isTiltedLine(question)) {
      tiltedLines.push_back(tiltedLineOf(question));
      link = question.response.link;
    } else {
      addLogFactor(question, nodes, sign, sums);
    }
  }
  if (!tiltedLines.empty()) addLogTiltFactors(link, tiltedLines, nodes, sign, sums);
}

}  // namespace lavex::continuous
