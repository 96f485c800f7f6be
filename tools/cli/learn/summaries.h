#pragma once

// Both `lavex` and `lavex-learn` list these subcommands.
namespace lavex::cli {

inline constexpr const char* kLearnSummary = "Learn a model of yes/no outcomes from past events";
inline constexpr const char* kPredictSummary = "Forecast new events with a learned model";

}  // namespace lavex::cli
