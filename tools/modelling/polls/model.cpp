#include "tools/modelling/polls/model.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"

namespace lavex::polls {

double Outlook::sd() const { return std::sqrt(sharedVariance + localVariance); }

double Outlook::probability(double least) const {
  return std::clamp(normalCdf(margin / sd()), least, 1 - least);
}

double Outlook::loading() const { return std::min(std::sqrt(sharedVariance) / sd(), kLoadingMax); }

Model::Model(std::string modelName, double leastProbability, Forecaster forecaster)
    : name(std::move(modelName)),
      probabilityMin(leastProbability),
      forecast(std::move(forecaster)) {
  all()[name] = this;
}

std::map<std::string, const Model*>& Model::all() {
  static std::map<std::string, const Model*> models;
  return models;
}

const Model& Model::named(const std::string& name) {
  if (all().contains(name)) return *all().at(name);
  std::string names;
  for (const auto& [known, model] : all()) names += known + ", ";
  refuseField("--model", "must be " + names + "or all");
}

}  // namespace lavex::polls
