#include "engine/model/tilt_codec.h"

namespace lavex {
namespace {

// A family's own steps start with a kind from 0 up.
constexpr std::int32_t kTiltingKind = -1;
// All the credits that a ledger can hold, over the least liquidity.
constexpr double kTiltMax = 1e16;
constexpr int kAxisValuesMax = 12;

Tilts::Change unpackTiltChange(const Roster& roster, PackedReader& reader) {
  Tilts::Change change{static_cast<std::size_t>(reader.integer(0, std::ssize(roster) - 1))};
  change.logs.resize(roster[change.indicator].answers.categories());
  for (double& log : change.logs) log = reader.real(-kTiltMax, kTiltMax);
  return change;
}

void packTiltChange(std::size_t indicator, std::span<const double> logs, Packed& packed) {
  packed.integers.push_back(static_cast<std::int32_t>(indicator));
  packed.reals.insert(packed.reals.end(), logs.begin(), logs.end());
}

}  // namespace

void packOverlay(const Overlay& overlay, std::size_t indicators, Packed& packed) {
  const std::size_t countAt = packed.integers.size();
  packed.integers.push_back(0);
  for (std::size_t i = 0; i < indicators; ++i) {
    const Tilt* tilt = overlay.tilts.stored(i);
    if (tilt == nullptr) continue;
    packTiltChange(i, tilt->logs(), packed);
    ++packed.integers[countAt];
  }
  packed.integers.push_back(overlay.axis ? static_cast<std::int32_t>(overlay.axis->size()) : 0);
  if (overlay.axis)
    packed.reals.insert(packed.reals.end(), overlay.axis->begin(), overlay.axis->end());
}

Overlay unpackOverlay(const Roster& roster, PackedReader& reader) {
  std::vector<Tilts::Change> changes(reader.integer(0, std::ssize(roster)));
  for (Tilts::Change& change : changes) change = unpackTiltChange(roster, reader);
  Overlay overlay{Tilts().plus(changes)};
  std::vector<double> axis(reader.integer(0, kAxisValuesMax));
  for (double& value : axis) value = reader.real(-1e30, 1e30);
  if (!axis.empty()) overlay.axis = std::make_shared<const std::vector<double>>(std::move(axis));
  return overlay;
}

bool isTilting(const Step& step) {
  return !step.integers.empty() && step.integers[0] == kTiltingKind;
}

Step TiltingStep::pack() const {
  if (changes.empty() && ofModel) return *ofModel;
  Step step{.integers = {kTiltingKind, static_cast<std::int32_t>(changes.size())}};
  for (const auto& [indicator, logs] : changes) packTiltChange(indicator, logs, step);
  if (!ofModel) return step;
  step.integers.insert(step.integers.end(), ofModel->integers.begin(), ofModel->integers.end());
  step.reals.insert(step.reals.end(), ofModel->reals.begin(), ofModel->reals.end());
  step.names = ofModel->names;
  return step;
}

TiltingStep TiltingStep::unpack(const Step& step, const Roster& roster) {
  PackedReader reader(step);
  reader.integer(kTiltingKind, kTiltingKind);
  TiltingStep tilting;
  tilting.changes.resize(reader.integer(0, std::ssize(roster)));
  for (Tilts::Change& change : tilting.changes) {
    change = unpackTiltChange(roster, reader);
    if (!roster[change.indicator].isOpen()) PackedReader::refuse();
  }
  if (Packed rest = reader.rest(); rest != Packed()) tilting.ofModel = std::move(rest);
  return tilting;
}

}  // namespace lavex
