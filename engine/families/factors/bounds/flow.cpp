#include "engine/families/factors/bounds/flow.h"

#include <algorithm>
#include <limits>

#include "engine/core/checkpoint.h"
#include "engine/families/factors/bounds/arcs.h"
#include "engine/numeric/vector.h"

namespace lavex::factors {

// All that the bound needs of the top alone.
struct FlowNetwork {
  FlowNetwork(const Side& top, const Matrix& fineness, Region support);

  // Adds `sign` times the most, over `rows`, by which a node's log exceeds its arcs' mean log.
  void addGains(std::span<const double> rows, double sign, std::span<double> gains) const;
  std::vector<double> rowsOf(const Response& response, int categories) const;

  std::vector<Curve> curves;
  Roster known;
  Matrix curvature;
  Region region;
  Nodes nodes;
  // Only the last has nowhere to send a surplus.
  std::vector<NodeArcs> arcs;
  // In the order of `arcs`.
  std::vector<double> logGains;

  friend std::size_t bytesOf(const FlowNetwork& network) {
    return bytesOf(network.nodes) + lavex::bytesOf(network.arcs) + lavex::bytesOf(network.logGains);
  }
};

namespace {

// Twice the integration's error at kBoundAccuracy. It also covers curves taken to coincide.
constexpr double kFlowMargin = 2e-5;
constexpr double kLeast = -std::numeric_limits<double>::infinity();
// A lattice is made this much finer than the top needs, to serve drags that narrow too.
constexpr double kSpareCurvature = 1.5;

// A node takes its share of the arcs, of the cached flow network, and of one question's rows
// twice.
double flowNodesMax(const Side& top) {
  constexpr double kArcBytes = 280;
  int categories = 0;
  for (std::size_t i = 0; i < top.counts.size(); ++i)
    categories = std::max(categories, top.parameters->answers(i).categories());
  return 2 * kTableBytesMax / (kArcBytes + 2.0 * categories * sizeof(double));
}

struct FlowTerms {
  std::vector<double> logRatios;
  std::vector<double> logGains;
};

// `room` comes as r * bottom / top at each node, and is lowered by whatever flows in.
bool isFeasible(std::span<const NodeArcs> arcs, std::span<const double> gains,
                std::span<double> room) {
  for (std::size_t index = 0; index + 1 < arcs.size(); ++index) {
    const auto& [node, to, shares] = arcs[index];
    const double surplus = 1 - room[node];
    if (surplus <= 0) continue;
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      if (shares[axis] > 0) room[to[axis]] -= surplus * gains[index] * shares[axis];
    }
  }
  return room[arcs.back().node] >= 1;
}

// The least log r found that passes the test.
double leastPassing(std::span<const NodeArcs> arcs, FlowTerms flow) {
  std::vector<double>& gains = flow.logGains;
  exponentiate(gains, 0, gains);
  // What exponentiate() flushes to 0 or caps must not pass for less than it is.
  for (double& gain : gains) gain = gain > 1e300 ? -kLeast : std::max(gain, 1e-290);
  std::vector<double> logInverses(gains.size());
  addScaled(logInverses, -1, flow.logRatios);
  std::vector<double> room(gains.size());
  double fails = flow.logRatios[arcs.back().node];
  double passes = maximum(flow.logRatios);
  while (passes - fails > 2e-4 * std::abs(passes) + kFlowMargin / 10) {
    const double trial = (fails + passes) / 2;
    exponentiate(logInverses, trial, room);
    (isFeasible(arcs, gains, room) ? passes : fails) = trial;
  }
  return passes;
}

// Allows for whichever of a changed indicator's answers is worst, node by node.
void addWorstRatios(std::span<const double> above, std::span<const double> below,
                    std::span<double> logRatios) {
  for (std::size_t node = 0; node < logRatios.size(); ++node) {
    double most = kLeast;
    for (std::size_t at = node; at < above.size(); at += logRatios.size())
      most = std::max(most, above[at] - below[at]);
    logRatios[node] += most;
  }
}

// The same with each answer by itself, which is tighter.
double worstPinned(const FlowNetwork& network, FlowTerms rest, std::span<const double> above,
                   std::span<const double> below) {
  const std::size_t count = rest.logRatios.size();
  network.addGains(above, -1, rest.logGains);
  double worst = kLeast;
  for (std::size_t at = 0; at < above.size(); at += count) {
    FlowTerms pinned = rest;
    network.addGains(above.subspan(at, count), 1, pinned.logGains);
    addWorstRatios(above.subspan(at, count), below.subspan(at, count), pinned.logRatios);
    worst = std::max(worst, leastPassing(network.arcs, std::move(pinned)));
  }
  return worst;
}

}  // namespace

// Leaving out some of the bottom's weight can only loosen the bound, so the top sets the region.
FlowNetwork::FlowNetwork(const Side& top, const Matrix& fineness, Region support)
    : curves(top.parameters->curves),
      known(*top.known),
      curvature(fineness),
      region(std::move(support)),
      nodes(top.finals(), region),
      arcs(arcsOf(region, nodes, top.unknowns(), top.parameters->dimensions)),
      logGains(arcs.size()) {
  addGains(nodes.logWeights, 1, logGains);
  for (const Response& response : top.unknowns()) {
    if (response.isPresent()) addGains(rowsOf(response, response.categories), 1, logGains);
  }
}

std::vector<double> FlowNetwork::rowsOf(const Response& response, int categories) const {
  std::vector<double> rows(categories * nodes.points.size());
  if (response.isPresent()) response.fillRows(nodes.points, rows);
  return rows;
}

void FlowNetwork::addGains(std::span<const double> rows, double sign,
                           std::span<double> gains) const {
  for (std::size_t index = 0; index < arcs.size(); ++index) {
    checkpoint(8);
    const auto& [node, to, shares] = arcs[index];
    double most = kLeast;
    for (const double* row = rows.data(); row != rows.data() + rows.size(); row += arcs.size()) {
      most = std::max(most, row[node] - shares[0] * row[to[0]] - shares[1] * row[to[1]] -
                                shares[2] * row[to[2]]);
    }
    gains[index] += sign * most;
  }
}

std::shared_ptr<const FlowNetwork> FlowNetworkCache::of(const Side& top, const Matrix& curvature) {
  const double spare = top.parameters->dimensions == kAxes ? kSpareCurvature : 0;
  Matrix fineness = top.curvature() + Matrix::diagonal({kSpareCurvature, kSpareCurvature, spare});
  if (Spectrum(fineness - curvature).values[0] < -1e-9)
    fineness = upperBoundOf(fineness, curvature);
  std::unique_lock lock(mutex_);
  if (auto last = last_.get(); last && last->curvature == fineness &&
                               last->curves == top.parameters->curves &&
                               last->known == *top.known) {
    return last;
  }
  last_ = {};
  lock.unlock();
  std::optional<Region> region = top.support(fineness, kBoundAccuracy, flowNodesMax(top));
  if (!region) return nullptr;
  auto made = std::make_shared<const FlowNetwork>(top, fineness, std::move(*region));
  lock.lock();
  last_ = Cached(made);
  return made;
}

bool coincide(const Curve& first, const Curve& second) {
  constexpr double kTolerance = 1e-12;
  return norm(first.slope - second.slope) <= kTolerance * (1 + norm(first.slope)) &&
         std::abs(first.intercept - second.intercept) <=
             kTolerance * (1 + std::abs(first.intercept)) &&
         std::abs(first.sharpness - second.sharpness) <= kTolerance * first.sharpness;
}

double flowBound(const Side& top, const Side& bottom, const Frame& frame, FlowNetworkCache& cache) {
  const std::shared_ptr<const FlowNetwork> network = cache.of(top, bottom.curvature(frame));
  if (!network) return std::numeric_limits<double>::infinity();
  FlowTerms flow{network->nodes.logWeights, network->logGains};
  addScaled(flow.logRatios, -1, Nodes(bottom.finals(frame), network->region).logWeights);

  const std::vector<Response> tops = top.unknowns();
  const std::vector<Response> bottoms = bottom.unknowns(frame);
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < tops.size(); ++i) {
    if (bottoms[i].isPresent() &&
        !(tops[i].isPresent() && coincide(tops[i].curve, bottoms[i].curve)))
      changed.push_back(i);
  }
  for (const std::size_t i : changed) {
    const std::vector<double> above = network->rowsOf(tops[i], bottoms[i].categories);
    const std::vector<double> below = network->rowsOf(bottoms[i], bottoms[i].categories);
    if (changed.size() == 1 && !bottoms[i].isBinned()) {
      return worstPinned(*network, std::move(flow), above, below) + kFlowMargin;
    }
    addWorstRatios(above, below, flow.logRatios);
  }
  return leastPassing(network->arcs, std::move(flow)) + kFlowMargin;
}

}  // namespace lavex::factors
