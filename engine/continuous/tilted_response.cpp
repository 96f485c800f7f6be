#include "engine/continuous/tilted_response.h"

#include <algorithm>

#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

// Keeps a table of rows in the cache.
constexpr std::size_t kNodesPerTable = 256;

bool isBlend(const TiltedResponse& question) {
  return !question.response.isBinned() &&
         (question.tilt == nullptr || question.tilt->range() <= kBlendRangeMax);
}

BlendedLine blendOf(const TiltedResponse& question) {
  const Line line = question.response.curve.line();
  if (question.tilt == nullptr) return {line};
  return {line, question.tilt->weight(kNo), question.tilt->weight(kYes)};
}

// Calls `visit` with the first node, the number of nodes and the untilted rows of each stretch.
template <typename Visit>
void forEachTable(const Response& response, std::span<const double> nodes, const Visit& visit) {
  std::vector<double> rows;
  for (std::size_t first = 0; first < nodes.size(); first += kNodesPerTable) {
    const std::size_t count = std::min(kNodesPerTable, nodes.size() - first);
    rows.resize(count * response.categories);
    response.fillRows(nodes.subspan(first, count), rows);
    visit(first, count, std::span(rows));
  }
}

}  // namespace

void TiltedResponse::fillRows(std::span<const double> nodes, std::span<double> rows) const {
  response.fillRows(nodes, rows);
  if (tilt != nullptr) tilt->applyTo(rows);
}

std::vector<double> TiltedResponse::averages(std::span<const double> nodes,
                                             std::span<const double> weights) const {
  if (isBlend(*this)) {
    const auto [no, yes] = averageBlend(response.link, blendOf(*this), nodes, weights);
    return {no, yes};
  }
  std::vector<double> sums(response.categories);
  forEachTable(response, nodes, [&](std::size_t first, std::size_t count, std::span<double> rows) {
    if (tilt != nullptr) tilt->applyTo(rows);
    exponentiate(rows, 0, rows);
    for (std::size_t c = 0; c < sums.size(); ++c) {
      sums[c] += dot(weights.subspan(first, count), rows.subspan(c * count, count));
    }
  });
  return sums;
}

void addLogFactors(std::span<const TiltedResponse> questions, std::span<const double> nodes,
                   double sign, std::span<double> sums) {
  std::vector<BlendedLine> blends;
  blends.reserve(questions.size());
  Link link = Link::probit;
  for (const TiltedResponse& question : questions) {
    if (isBlend(question)) {
      blends.push_back(blendOf(question));
      link = question.response.link;
      continue;
    }
    forEachTable(question.response, nodes,
                 [&](std::size_t first, std::size_t count, std::span<double> rows) {
                   question.tilt->applyTo(rows, sums.subspan(first, count), sign);
                 });
  }
  if (!blends.empty()) addLogBlends(link, blends, nodes, sign, sums);
}

}  // namespace lavex::continuous
