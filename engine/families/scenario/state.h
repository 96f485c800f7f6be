#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/lazy.h"
#include "engine/families/scenario/column.h"
#include "engine/model/state.h"

namespace lavex::scenarios {

inline constexpr std::size_t kNameBytesMax = 200;
// Evidence can push a weight far below what a double holds, so it is kept as a log.
inline constexpr double kLogWeightMin = -1e5;

struct Scenario {
  std::string name;
  // Counts up in the order of creation. A recycled scenario's place is reused, but not this.
  std::int32_t serial = 0;
  // The scenario that it was split from. Those that the market opened with have none.
  std::optional<std::size_t> parent;

  bool operator==(const Scenario&) const = default;
};

// What only a proposal or a new question changes.
struct Catalog {
  std::vector<Scenario> scenarios;
  // Each question's curves as they were when it, or the scenario, joined.
  std::vector<ColumnPtr> openings;
};

using Columns = std::vector<ColumnPtr>;

struct Parameters {
  std::shared_ptr<const Catalog> catalog;
  // Before any evidence, and up to a constant.
  std::vector<double> logWeights;
  std::shared_ptr<const Columns> columns;
};

// New values for some parameters.
struct Edit {
  struct Entry {
    std::size_t indicator = 0;
    Curves curves;
  };

  // Empty if they stay.
  std::vector<double> logWeights;
  std::vector<Entry> entries;
  // False if an estimate could not go where it was asked.
  bool lands = true;
};

class ScenarioState;
class Tilted;
using ScenarioStatePtr = std::shared_ptr<const ScenarioState>;

// A latent-class model: P(x) = sum_k weight_k * prod_i P(x_i | scenario k).
class ScenarioState final : public State {
 public:
  // `earlier` only saves time.
  ScenarioState(RosterPtr roster, Parameters parameters, Overlay overlay = {},
                std::shared_ptr<const Tilted> earlier = nullptr)
      : State(std::move(roster), std::move(overlay)),
        parameters_(std::move(parameters)),
        earlier_(std::move(earlier)) {}

  Family family() const override { return Family::scenarios; }
  View view(Detail detail) const override;
  SignalToNoise signalToNoise() const override;
  Mixture posterior(const Condition& given, Fineness fineness) const override;
  std::vector<double> prices(std::size_t indicator, Evidence evidence) const override;
  StatePtr opposed(const State& before, const Step& step, double share) const override;
  Step stepTo(const State& target) const override;
  StatePtr closedPart() const override;
  double logProbability(std::span<const Category> outcome) const override;
  Mixture joint(const Roster& known) const override;

  // Refuses a state of another family, as only a damaged record can hold one.
  static const ScenarioState& of(const State& state);

  const Parameters& parameters() const { return parameters_; }
  const std::vector<Scenario>& scenarios() const { return parameters_.catalog->scenarios; }
  std::size_t count() const { return parameters_.logWeights.size(); }
  const Column& column(std::size_t indicator) const { return *(*parameters_.columns)[indicator]; }
  bool anyOpen() const;

  // The state without tilts that has this one's belief. The rest of these ignore the tilts.
  const ScenarioState& shown() const;
  // The log weights given the evidence. Their weights sum to 1.
  std::vector<double> logPosterior(Evidence evidence = Evidence::all) const;
  // The stored log weights that give these, whose scale does not matter.
  std::vector<double> logWeightsFor(std::vector<double> logPosterior) const;

  ScenarioStatePtr edited(const Edit& edit) const;

 private:
  Plan planned(const Move& move, double reach) const override;
  StatePtr stepped(std::span<const Step> steps) const override;
  StatePtr extended(Roster roster, const Forecast& forecast) const override;
  StatePtr restated(RosterPtr roster, Overlay overlay) const override;
  double logIntegral(Evidence evidence) const override;
  void packParameters(Packed& packed) const override;

  const Tilted& tilted() const;
  ScenarioStatePtr next(RosterPtr roster, Parameters parameters, Overlay overlay) const;
  std::vector<double> logEvidence(Evidence evidence) const;
  Mixture mixtureOf(std::span<const int> categories, std::vector<double> logWeights) const;

  Parameters parameters_;
  std::shared_ptr<const Tilted> earlier_;
  Lazy<std::shared_ptr<const Tilted>> tilted_;
};

// One curve per scenario, from `overall` or from one estimate per scenario.
Curves curvesOf(const Answers& answers, Form form, const Forecast& forecast, std::size_t count);

// The field in which such a question has an estimate for each scenario.
std::string_view byScenarioField(const Answers& answers, const Forecast& forecast);

// Refuses weights that do not sum to about 1, naming the field "weights".
void requireWhole(std::span<const double> weights);

// Refuses a name that is empty, too long, or taken by one of `others`, naming the field "name".
void requireNewName(const std::string& name, std::span<const Scenario> others);

}  // namespace lavex::scenarios
