#include "engine/families/factors/parameters.h"

#include "engine/families/continuous/estimates.h"

namespace lavex::factors {
namespace {

constexpr double kRealMax = 1e30;

// Limits on resolution * categories, which keep the lattice of any one outcome small. That of
// every outcome at once also grows with the intercepts, so Side counts its nodes.
constexpr double kTwoFactorLoadMax = 1e5;
constexpr double kThreeFactorLoadMax = 5e3;
// Bins widen the lattice by as much as their floors let them outweigh the prior.
constexpr double kPlainSquaredRadius = 100;

class Codec {
 public:
  explicit Codec(std::size_t dimensions) : dimensions_(dimensions) {}

  void put(const Vector& vector, Packed& packed) const {
    packed.reals.insert(packed.reals.end(), vector.begin(), vector.begin() + dimensions_);
  }
  void put(const Curve& curve, const Answers& answers, Packed& packed) const {
    put(curve.slope, packed);
    packed.reals.push_back(curve.intercept);
    if (!answers.isYesNo()) packed.reals.push_back(curve.sharpness);
  }

  static double real(PackedReader& reader) { return reader.real(-kRealMax, kRealMax); }
  Vector vector(PackedReader& reader) const {
    Vector vector{};
    for (std::size_t j = 0; j < dimensions_; ++j) vector[j] = real(reader);
    return vector;
  }
  Curve curve(const Answers& answers, PackedReader& reader) const {
    return {vector(reader), real(reader), answers.isYesNo() ? 0 : real(reader)};
  }

 private:
  std::size_t dimensions_;
};

}  // namespace

Integrand Parameters::evidence(Evidence counted) const {
  Integrand integrand(dimensions);
  for (std::size_t i = 0; i < size(); ++i)
    integrand.observe(response(i), (*roster)[i].answerIn(counted));
  return integrand;
}

Parameters Parameters::after(const Change& change) const {
  Parameters next = *this;
  for (std::size_t i = 0; i < size() && change.frame != Frame{}; ++i) {
    if (isOpen(i)) next.curves[i] = change.frame.toZ(curves[i]);
  }
  for (const auto& [i, curve] : change.overrides) next.curves[i] = curve;
  return next;
}

double Parameters::load() const {
  Matrix curvature = Matrix::identity();
  double categories = 0;
  double squaredRadius = kPlainSquaredRadius;
  for (std::size_t i = 0; i < size(); ++i) {
    curvature = curvature + outer(curves[i].slope, curves[i].slope);
    categories += answers(i).categories();
    if (!answers(i).isYesNo()) squaredRadius += 2 * continuous::gainOf(response(i).flat());
  }
  const double width = std::pow(squaredRadius / kPlainSquaredRadius, dimensions / 2.0);
  return std::sqrt(determinant(curvature)) * width * categories /
         (dimensions == kAxes ? kThreeFactorLoadMax : kTwoFactorLoadMax);
}

void Parameters::requirePlausible() const {
  // A little slack, so that rounding on another CPU cannot refuse a stored state.
  constexpr double kSlack = 1.001;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!continuous::isPlausible(response(i).flat())) PackedReader::refuse();
  }
  if (load() > kSlack) PackedReader::refuse();
}

void Parameters::pack(Packed& packed) const {
  const Codec codec(dimensions);
  packed.integers.push_back(static_cast<std::int32_t>(dimensions));
  codec.put(openingMeans, packed);
  codec.put(openingSds, packed);
  for (std::size_t i = 0; i < size(); ++i) {
    const Anchor& anchor = (*anchors)[i];
    codec.put(curves[i], answers(i), packed);
    codec.put({anchor.slope, anchor.height, anchor.position}, answers(i), packed);
    packed.reals.push_back(anchor.weight);
    packed.integers.push_back(static_cast<std::int32_t>(anchor.home));
  }
}

Parameters Parameters::unpack(RosterPtr roster, PackedReader& reader) {
  Parameters result{.dimensions = static_cast<std::size_t>(reader.integer(2, kAxes)),
                    .roster = std::move(roster)};
  const Codec codec(result.dimensions);
  result.openingMeans = codec.vector(reader);
  for (std::size_t j = 0; j < result.dimensions; ++j)
    result.openingSds[j] = reader.real(1 / kRealMax, kRealMax);
  std::vector<Anchor> anchors;
  for (const Indicator& indicator : *result.roster) {
    result.curves.push_back(codec.curve(indicator.answers, reader));
    const auto [slope, height, position] = codec.curve(indicator.answers, reader);
    anchors.push_back({slope, height, reader.real(0, 1e3), position,
                       static_cast<std::size_t>(reader.integer(0, result.dimensions - 1))});
    if (anchors.back().weight > 0 && norm(slope) < 1e-9) PackedReader::refuse();
  }
  result.anchors = std::make_shared<const std::vector<Anchor>>(std::move(anchors));
  result.requirePlausible();
  return result;
}

Step Parameters::packChange(const Change& change) const {
  const Codec codec(dimensions);
  const bool drags = change.frame != Frame{};
  Step step{.integers = {static_cast<std::int32_t>(change.kind), drags ? 1 : 0,
                         static_cast<std::int32_t>(change.overrides.size())}};
  if (drags) {
    codec.put(change.frame.shift, step);
    for (std::size_t j = 0; j < dimensions; ++j) codec.put(change.frame.scale[j], step);
  }
  for (const auto& [i, curve] : change.overrides) {
    step.integers.push_back(static_cast<std::int32_t>(i));
    codec.put(curve, answers(i), step);
  }
  return step;
}

Change Parameters::unpackChange(const Step& step) const {
  const Codec codec(dimensions);
  PackedReader reader(step);
  Change change{
      static_cast<Change::Kind>(reader.integer(0, static_cast<int>(Change::Kind::curves)))};
  const bool drags = reader.integer(0, 1) == 1;
  change.overrides.resize(reader.integer(change.kind == Change::Kind::news ? 1 : 0, size()));
  if (drags) {
    change.frame.shift = codec.vector(reader);
    for (std::size_t j = 0; j < dimensions; ++j) change.frame.scale[j] = codec.vector(reader);
  }
  for (auto& [i, curve] : change.overrides) {
    i = reader.integer(0, size() - 1);
    if (!isOpen(i)) PackedReader::refuse();
    curve = codec.curve(answers(i), reader);
  }
  reader.finish();
  return change;
}

}  // namespace lavex::factors
