#include "engine/families/scenario/tilted.h"

#include <algorithm>

#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

std::vector<double> logFactorsOf(const Column& column, const Tilt& tilt) {
  std::vector<double> rows(column.logs().begin(), column.logs().end());
  std::vector<double> factors(column.curves().size());
  tilt.applyTo(rows, factors);
  return factors;
}

// A yes/no question's tilt only adds to its log-odds.
ColumnPtr tiltedColumn(const Column& column, const Tilt& tilt) {
  Curves curves = column.curves();
  if (!column.answers().isYesNo()) {
    return std::make_shared<const Column>(column.answers(), column.form(), std::move(curves),
                                          std::make_shared<const Tilt>(tilt));
  }
  for (Curve& curve : curves) curve.location += tilt.oddsShift();
  return column.with(std::move(curves));
}

}  // namespace

Tilted::Tilted(const ScenarioState& model, const Tilted* earlier)
    : tilts_(model.tilts()), model_(model.parameters()), logFactors_(model.size()) {
  auto columns = std::make_shared<Columns>(*model_.columns);
  std::vector<double> logWeights = model_.logWeights;
  for (std::size_t i = 0; i < model.size(); ++i) {
    const Tilt* tilt = tilts_.of(i);
    if (tilt == nullptr) continue;
    ColumnPtr& column = (*columns)[i];
    if (earlier != nullptr && earlier->tilts_.of(i) == tilt &&
        (*earlier->model_.columns)[i] == column) {
      logFactors_[i] = earlier->logFactors_[i];
      column = (*earlier->shown().parameters().columns)[i];
    } else {
      logFactors_[i] = std::make_shared<const std::vector<double>>(logFactorsOf(*column, *tilt));
      column = tiltedColumn(*column, *tilt);
    }
    addScaled(logWeights, 1, *logFactors_[i]);
  }
  shown_ = std::make_shared<const ScenarioState>(
      model.sharedRoster(), Parameters{model_.catalog, std::move(logWeights), std::move(columns)});
}

std::span<const double> Tilted::logFactors(std::size_t indicator) const {
  return logFactors_[indicator] ? *logFactors_[indicator] : std::span<const double>();
}

Tilted::Untilted Tilted::modelFor(const ScenarioState& target) const {
  Untilted found{target.parameters()};
  std::vector<double>& logWeights = found.parameters.logWeights;
  bool keepsWeights = logWeights == shown_->parameters().logWeights;
  auto columns = std::make_shared<Columns>(*target.parameters().columns);
  for (std::size_t i = 0; i < columns->size(); ++i) {
    const Tilt* tilt = tilts_.of(i);
    if (tilt == nullptr) continue;
    ColumnPtr& column = (*columns)[i];
    const ColumnPtr& own = (*model_.columns)[i];
    const Curves& shown = shown_->column(i).curves();
    if (column->curves() == shown) {
      column = own;
      addScaled(logWeights, -1, *logFactors_[i]);
      continue;
    }
    Curves curves = column->curves();
    for (Curve& curve : std::span(curves).first(own->answers().isYesNo() ? curves.size() : 0)) {
      // What the edit left alone, or copied, must not change by rounding.
      const auto same = std::ranges::find(shown, curve);
      const Curve exact = same != shown.end() ? own->curves()[same - shown.begin()]
                                              : Curve{curve.location - tilt->oddsShift()};
      curve = limited(own->answers(), exact, true);
      found.isExact = found.isExact && curve == exact;
    }
    column = own->with(std::move(curves));
    addScaled(logWeights, -1, logFactorsOf(*column, *tilt));
    keepsWeights = false;
  }
  const double peak = maximum(logWeights);
  for (double& log : logWeights) log = std::max(log - peak, kLogWeightMin);
  if (keepsWeights) logWeights = model_.logWeights;
  const bool keepsColumns = *columns == *model_.columns;
  found.parameters.columns = keepsColumns ? model_.columns : std::move(columns);
  return found;
}

}  // namespace lavex::scenarios
