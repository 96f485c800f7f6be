#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "api/json/writer.h"
#include "api/wire/subject.h"

// The JSON of each analysis, for the exchange's markets and for clients' own alike.
namespace lavex::api {

// Computes an answer and writes its fields.
using Report = std::function<void(json::Writer&)>;

struct Analysis {
  // The last part of its URL.
  std::string_view name;
  // One that takes no input is a GET on the exchange.
  bool takesInput = false;
  // Reads the request and leaves the work for later. `subject` must outlive the report.
  Report (*read)(const json::Value& body, const Subject& subject);
};

extern const std::array<Analysis, 6> kAnalyses;

// The chances of a listed market's named ranges, and of its total reaching the threshold.
void writeHeadlines(json::Writer& out, const Subject& subject);

// What opening `state` gives and costs.
void writeOpening(json::Writer& out, const StatePtr& state, double liquidity, Money deposit);

}  // namespace lavex::api
