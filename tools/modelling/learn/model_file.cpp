// A model as JSON. Stored numbers of enumerations and the names of fields must not change without
// a new kModelFormat.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/files/replace.h"
#include "api/files/text.h"
#include "tools/modelling/learn/model.h"

namespace lavex::scoring {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Platt, slope, intercept)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Isotonic, forecasts, frequencies)

}  // namespace lavex::scoring

namespace lavex::learn {

using Json = nlohmann::json;

// JSON has null for a missing number.
double numberOrMissing(const Json& json) { return json.is_null() ? kMissing : json.get<double>(); }

void to_json(Json& json, const TreeNode& node) {
  json = node.isLeaf()
             ? Json(node.value)
             : Json::array({node.value, node.input, node.left, node.right, node.sendsMissingLeft});
}

void from_json(const Json& json, TreeNode& node) {
  node = json.is_array() ? TreeNode{json.at(0), json.at(1), json.at(2), json.at(3), json.at(4)}
                         : TreeNode{json.get<float>()};
}

void to_json(Json& json, const TrainingRange& range) {
  json = {{"low", range.low},
          {"high", range.high},
          {"edges", range.bins.edges},
          {"shares", range.shares}};
}

void from_json(const Json& json, TrainingRange& range) {
  range.low = numberOrMissing(json.at("low"));
  range.high = numberOrMissing(json.at("high"));
  json.at("edges").get_to(range.bins.edges);
  json.at("shares").get_to(range.shares);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnSpec, name, kind, isOptional)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, order, hasDates, yes, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, times, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trail, groups, columns, isOpposed, histories)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Feature, name, kind, columns, levels, trail, side, statistic,
                                   length)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ensemble, intercept, trees)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scaling, input, marksMissing, low, high, mean, deviation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layer, weights, biases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Network, scalings, layers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, method, platt, isotonic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Loadings, event, question, common, byQuestion, events)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Model, version, family, outcome, layout, learnedUntil, lastTime,
                                   trails, features, ranges, calibration)

namespace {

constexpr int kModelFormat = 1;

bool isSound(const Ensemble& ensemble, std::size_t width) {
  return std::ranges::all_of(ensemble.trees, [&](const Tree& tree) {
    for (std::size_t at = 0; at < tree.size(); ++at) {
      const auto [first, last] = std::minmax(tree[at].left, tree[at].right);
      if (!tree[at].isLeaf() && (first <= at || last >= tree.size() || tree[at].input >= width))
        return false;
    }
    return !tree.empty();
  });
}

bool isSound(const Network& network, std::size_t width) {
  std::size_t units = network.scalings.size();
  for (const Layer& layer : network.layers) {
    if (layer.biases.empty() || layer.weights.size() != units * layer.biases.size()) return false;
    units = layer.biases.size();
  }
  return !network.layers.empty() && units == 1 &&
         std::ranges::all_of(network.scalings, [&](const Scaling& scaling) {
           return scaling.input < width && scaling.low <= scaling.high && scaling.deviation > 0;
         });
}

// Whether every place and name in the model refers to something that it holds.
bool isSound(const Model& model) {
  const auto isRead = [&](const std::string& name, bool asCategory) {
    const auto spec = std::ranges::find(model.layout.columns, name, &ColumnSpec::name);
    return spec != model.layout.columns.end() && (spec->kind == ColumnKind::category) == asCategory;
  };
  const auto areRead = [&](const std::vector<std::string>& names, bool asCategories) {
    return std::ranges::all_of(names, [&](const auto& name) { return isRead(name, asCategories); });
  };
  const auto isSoundFeature = [&](const Feature& feature) {
    if (feature.kind == FeatureKind::trailing)
      return feature.trail < model.trails.size() &&
             feature.side < model.trails[feature.trail].columns.size();
    return feature.width() > 0 && !feature.columns.empty() &&
           areRead(feature.columns, feature.kind == FeatureKind::category);
  };
  const auto isSoundTrail = [&](const Trail& trail) {
    return trail.columns.size() == std::max<std::size_t>(trail.groups.size(), 1) &&
           areRead(trail.groups, true) && areRead(trail.columns, false) &&
           std::ranges::all_of(trail.histories, [](const auto& entry) {
             return entry.second.times.size() == entry.second.values.size();
           });
  };
  const auto isSoundRange = [](const TrainingRange& range) {
    return range.shares.size() == range.bins.size();
  };
  const scoring::Isotonic& curve = model.calibration.isotonic;
  const std::optional<Loadings>& loadings = model.loadings;
  const std::size_t width = model.background.width;
  return width > 0 && model.background.view().rows() > 0 &&
         std::ranges::all_of(model.features, isSoundFeature) &&
         std::ranges::all_of(model.trails, isSoundTrail) &&
         model.ranges.size() == model.features.size() &&
         std::ranges::all_of(model.ranges, isSoundRange) &&
         curve.forecasts.size() == curve.frequencies.size() &&
         curve.forecasts.empty() == (model.calibration.method != CalibrationMethod::isotonic) &&
         (!loadings || (isRead(loadings->event, true) &&
                        (loadings->question.empty() || isRead(loadings->question, true)))) &&
         std::visit([&](const auto& own) { return isSound(own, width); }, model.predictor);
}

Model modelFrom(const Json& json) {
  Model model = json;
  if (json.contains("ensemble")) {
    model.predictor = json.at("ensemble").get<Ensemble>();
  } else {
    model.predictor = json.at("network").get<Network>();
  }
  if (json.contains("loadings")) model.loadings = json.at("loadings").get<Loadings>();
  model.background.width = 0;
  for (const Feature& feature : model.features) model.background.width += feature.width();
  for (const Json& value : json.at("background"))
    model.background.values.push_back(static_cast<float>(numberOrMissing(value)));
  return model;
}

}  // namespace

Model loadModel(const std::string& path) {
  const std::string unusable = path + " is not a model from `lavex learn`, or is damaged";
  try {
    const Json json = Json::parse(files::readBytes(path));
    if (const int format = json.at("lavexModel"); format != kModelFormat) {
      files::refuseFile(fmt::format("{} is a model of format {}, and this Lavex reads format {}",
                                    path, format, kModelFormat));
    }
    Model model = modelFrom(json);
    if (!isSound(model)) files::refuseFile(unusable);
    return model;
  } catch (const Json::exception&) {
    files::refuseFile(unusable);
  }
}

void saveModel(const Model& model, const std::string& path) {
  Json json = model;
  json["lavexModel"] = kModelFormat;
  json["background"] = model.background.values;
  if (const auto* ensemble = std::get_if<Ensemble>(&model.predictor)) json["ensemble"] = *ensemble;
  if (const auto* network = std::get_if<Network>(&model.predictor)) json["network"] = *network;
  if (model.loadings) json["loadings"] = *model.loadings;
  files::replaceBytes(path, json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace lavex::learn
