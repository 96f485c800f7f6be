#include "engine/families/factors/side.h"

#include <algorithm>

#include "engine/families/continuous/integrand.h"

namespace lavex::factors {
namespace {

// A peak can be narrow, and what lies beyond it wide.
constexpr double kWidthAllowance = 2;

// Caps of directions that, with their opposites, cover the circle or the sphere.
struct Caps {
  std::vector<Vector> centres;
  double halfAngle = 0;

  explicit Caps(std::size_t dimensions) {
    // They are the cells of half of the faces of a square or a cube.
    const int cells = dimensions == kAxes ? 8 : 12;
    const auto middle = [&](int cell) { return (2 * cell + 1.0) / cells - 1; };
    halfAngle = std::asin(std::sqrt(dimensions - 1.0) / cells);
    for (std::size_t face = 0; face < dimensions; ++face) {
      for (int cell = 0; cell < (dimensions == kAxes ? cells * cells : cells); ++cell) {
        Vector centre = Vector::unit(face);
        centre[(face + 1) % dimensions] = middle(cell % cells);
        if (dimensions == kAxes) centre[(face + 2) % kAxes] = middle(cell / cells);
        centres.push_back(1 / norm(centre) * centre);
      }
    }
  }
};

// A yes/no question along the rays of one cap.
struct RayTerm {
  double slopeMin;
  double slopeMax;
  double offset;

  // The fastest that either answer's log probability can rise at this distance or beyond.
  double at(double distance) const {
    const double height = slopeMin * distance - offset;
    const double hazard = height > 7   ? 2e-11
                          : height > 0 ? 0.8 * std::exp(-height * height / 2)
                                       : 0.8 - height;
    const double anySlope = std::max(0.8 * offset + 0.49, (0.8 + offset) * (0.8 + offset) / 4);
    return std::min(slopeMax * hazard, anySlope / distance);
  }
};

// A radius beyond which every outcome's integrand has fallen by `drop` along every ray.
double radiusFor(const Side& side, double drop) {
  constexpr double kStride = 0.5;
  const Parameters& parameters = *side.parameters;
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!side.counts[i]) continue;
    if (parameters.answers(i).isYesNo()) {
      curves.push_back(parameters.curves[i]);
    } else {
      drop += continuous::gainOf(parameters.response(i).flat());
    }
  }
  const Caps caps(parameters.dimensions);
  const double cosine = std::cos(caps.halfAngle);
  const double sine = std::sin(caps.halfAngle);
  double radius = 0;
  std::vector<RayTerm> terms(curves.size());
  for (const Vector& centre : caps.centres) {
    std::ranges::transform(curves, terms.begin(), [&](const Curve& curve) {
      const double along = std::abs(inner(curve.slope, centre));
      const double across = norm(cross(curve.slope, centre));
      return RayTerm{std::max(0.0, along * cosine - across * sine), along + across * sine,
                     std::abs(curve.intercept)};
    });
    double distance = 1;
    for (double fall = 0; fall < drop; distance += kStride) {
      double rise = (parameters.dimensions - 1) / distance - distance - kStride / 2;
      for (const RayTerm& term : terms) rise += term.at(distance);
      fall = std::max(0.0, fall - rise * kStride);
    }
    radius = std::max(radius, distance);
  }
  return radius;
}

}  // namespace

Integrand Side::finals(const Frame& frame) const {
  const Frame back = frame.inverted();
  Integrand integrand(parameters->dimensions, frame);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (!counts[i] || isUnknown(i)) continue;
    integrand.observe(parameters->response(i, back.toZ(parameters->curves[i])), (*known)[i].value);
  }
  return integrand;
}

std::vector<Response> Side::unknowns(const Frame& frame) const {
  const Frame back = frame.inverted();
  std::vector<Response> responses(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (isUnknown(i)) responses[i] = parameters->response(i, back.toZ(parameters->curves[i]));
  }
  return responses;
}

double Side::outcomes() const {
  double count = 1;
  for (std::size_t i = 0; i < counts.size(); ++i)
    count *= isUnknown(i) ? parameters->answers(i).categories() : 1;
  return count;
}

Matrix Side::curvature(const Frame& frame) const {
  Matrix sum = finals(frame).curvature();
  for (const Response& response : unknowns(frame))
    sum = sum + outer(response.curve.slope, response.curve.slope);
  return sum;
}

double Side::radius(Accuracy accuracy) const {
  return radiusFor(*this, accuracy.drop + kWidthAllowance);
}

// The unknown answers' likelihood is at most 1, and at the known part's peak at least that of the
// least likely ones. So the known part may fall by that much more before a node stops mattering.
std::optional<Region> Side::support(const Matrix& curvature, Accuracy accuracy,
                                    double nodesMax) const {
  const Integrand integrand = finals();
  const Lattice lattice(parameters->dimensions, curvature, accuracy.spacing);
  const Vector peak = regionOf(integrand, lattice, 0).peak;
  double drop = accuracy.drop;
  for (const Response& response : unknowns()) {
    std::vector<double> logs(response.categories);
    response.fillRows({&peak, 1}, logs);
    if (response.isPresent()) drop -= std::ranges::min(logs);
  }
  return regionWithin(integrand, lattice, drop + kWidthAllowance, radius(accuracy), nodesMax);
}

std::optional<Mixture> Side::mixture(Accuracy accuracy) const {
  const std::vector<Response> responses = unknowns();
  const std::optional<Region> region =
      support(curvature(), accuracy, kTableBytesMax / bytesPerNode(responses));
  if (!region) return std::nullopt;
  return tabulate(Nodes(finals(), *region), responses);
}

double bytesPerNode(std::span<const Response> responses) {
  // A node's place, weights and scratch values.
  double values = 8;
  for (const Response& response : responses) values += response.categories;
  return values * sizeof(double);
}

Mixture tabulate(const Nodes& nodes, std::span<const Response> responses) {
  std::vector<int> categories(responses.size());
  std::ranges::transform(responses, categories.begin(), &Response::categories);
  Mixture mixture(nodes.points.size(), categories);
  mixture.logWeights = nodes.logWeights;
  for (std::size_t i = 0; i < responses.size(); ++i) {
    if (responses[i].isPresent()) responses[i].fillRows(nodes.points, mixture.rows(i));
  }
  return mixture;
}

}  // namespace lavex::factors
