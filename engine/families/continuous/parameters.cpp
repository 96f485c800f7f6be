#include "engine/families/continuous/parameters.h"

#include <cmath>

#include "engine/families/continuous/estimates.h"

namespace lavex::continuous {
namespace {

constexpr double kStoredMax = 1e30;

void packCurve(const Curve& curve, const Answers& answers, Packed& packed) {
  packed.reals.insert(packed.reals.end(), {curve.slope, curve.intercept});
  if (!answers.isYesNo()) packed.reals.push_back(curve.sharpness);
}

Curve unpackCurve(const Answers& answers, PackedReader& reader) {
  return {reader.real(-kStoredMax, kStoredMax), reader.real(-kStoredMax, kStoredMax),
          answers.isYesNo() ? 0 : reader.real(0, kStoredMax)};
}

Frame unpackFrame(PackedReader& reader) {
  const Frame frame{reader.real(-kStoredMax, kStoredMax), reader.real(0, kStoredMax)};
  if (!isUsable(frame)) PackedReader::refuse();
  return frame;
}

}  // namespace

bool isUsable(const Frame& frame) {
  constexpr double kScaleMax = 1e3, kShiftMax = 500;
  return frame.scale >= 1 / kScaleMax && frame.scale <= kScaleMax &&
         std::abs(frame.shift) <= kShiftMax * frame.scale;
}

Integrand Parameters::evidence(Evidence counted) const {
  Integrand integrand(Frame{});
  for (std::size_t i = 0; i < size(); ++i) {
    if (!isOpen(i)) integrand.observe(responseIn(i), (*roster)[i].answerIn(counted));
  }
  return integrand;
}

Parameters Parameters::after(const Change& change) const {
  Parameters next = *this;
  next.frame = change.frame;
  if (change.overrides.empty()) return next;
  auto revised = std::make_shared<std::vector<Curve>>(*curves);
  for (const auto& [indicator, curve] : change.overrides) (*revised)[indicator] = curve;
  next.curves = std::move(revised);
  return next;
}

Parameters Parameters::withRoster(RosterPtr next) const {
  Parameters restated = *this;
  if (next == roster) return restated;
  auto revised = std::make_shared<std::vector<Curve>>(*curves);
  for (std::size_t i = 0; i < size(); ++i) {
    if (!(*next)[i].isOpen()) (*revised)[i] = inZ(i);
  }
  restated.roster = std::move(next);
  restated.curves = std::move(revised);
  return restated;
}

void Parameters::requirePlausible() const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (!isPlausible(responseIn(i))) PackedReader::refuse();
  }
}

void Parameters::pack(Packed& packed) const {
  packed.integers.push_back(static_cast<std::int32_t>(opening.link));
  packed.reals.insert(packed.reals.end(), {opening.mean, opening.sd, frame.shift, frame.scale});
  for (std::size_t i = 0; i < size(); ++i) {
    const Anchor& anchor = (*anchors)[i];
    packCurve((*curves)[i], answers(i), packed);
    packed.reals.insert(packed.reals.end(), {anchor.slope, anchor.height, anchor.weight});
    if (!answers(i).isYesNo()) packed.reals.push_back(anchor.position);
  }
}

Parameters Parameters::unpack(RosterPtr roster, PackedReader& reader) {
  Parameters result{.roster = std::move(roster)};
  result.opening.link = static_cast<Link>(reader.integer(0, static_cast<int>(Link::logit)));
  result.opening.mean = reader.real(-kStoredMax, kStoredMax);
  result.opening.sd = reader.real(1 / kStoredMax, kStoredMax);
  result.frame = unpackFrame(reader);
  std::vector<Curve> curves;
  std::vector<Anchor> anchors;
  for (const Indicator& indicator : *result.roster) {
    curves.push_back(unpackCurve(indicator.answers, reader));
    anchors.push_back({reader.real(-kStoredMax, kStoredMax), reader.real(-kStoredMax, kStoredMax),
                       reader.real(0, 1),
                       indicator.answers.isYesNo() ? 0 : reader.real(-kStoredMax, kStoredMax)});
    if (anchors.back().weight > 0 && std::abs(anchors.back().slope) < 1 / kStoredMax) {
      PackedReader::refuse();
    }
  }
  result.curves = std::make_shared<const std::vector<Curve>>(std::move(curves));
  result.anchors = std::make_shared<const std::vector<Anchor>>(std::move(anchors));
  result.requirePlausible();
  return result;
}

Step Parameters::packChange(const Change& change) const {
  Step step{{static_cast<std::int32_t>(change.kind)}, {change.frame.shift, change.frame.scale}};
  for (const auto& [indicator, curve] : change.overrides) {
    step.integers.push_back(static_cast<std::int32_t>(indicator));
    packCurve(curve, answers(indicator), step);
  }
  return step;
}

Change Parameters::unpackChange(const Step& step) const {
  PackedReader reader(step);
  Change change{
      static_cast<Change::Kind>(reader.integer(0, static_cast<int>(Change::Kind::curves))),
      unpackFrame(reader)};
  while (change.overrides.size() + 1 < step.integers.size()) {
    const std::size_t i = reader.integer(0, static_cast<std::int64_t>(size()) - 1);
    if (!isOpen(i)) PackedReader::refuse();
    change.overrides.push_back({i, unpackCurve(answers(i), reader)});
  }
  reader.finish();
  if (change.kind == Change::Kind::news && change.overrides.empty()) PackedReader::refuse();
  return change;
}

}  // namespace lavex::continuous
