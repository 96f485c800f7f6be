#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/terms.h"
#include "engine/scoring/comparison.h"

// A trial compares the belief that a bot trades, the champion, with a challenger.
namespace lavex::bot {

// The latest forecasts that both made of one question.
struct TrialEntry {
  std::string server;
  std::string market;
  std::string question;
  std::string title;
  Distribution champion;
  Distribution challenger;
  // Set once the question is final. kLeftOut if it has no real answer.
  std::optional<Category> outcome;
};

// In the order in which the questions were first forecast.
using Trial = std::vector<TrialEntry>;

// Refuses any other table than writeTrial() makes, because the file will be written over.
Trial readTrial(std::string_view bytes);
std::string writeTrial(const Trial& trial);

// Each entry replaces any earlier one of its question, even from another market.
void addEntries(Trial& trial, const std::vector<TrialEntry>& entries);

struct TrialResult {
  std::size_t resolved = 0;
  std::size_t waiting = 0;
  // The rest are set only if a question is resolved.
  double championBrier = 0;
  double challengerBrier = 0;
  // In Brier score, of the challenger over the champion.
  scoring::Advantage advantage;
};

TrialResult resultOf(const Trial& trial);

}  // namespace lavex::bot
