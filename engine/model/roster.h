#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/model/answers.h"

namespace lavex {

enum class Status : std::uint8_t { open, closed, provisional, final };

// What is known of one indicator, whatever the model family.
struct Indicator {
  Answers answers;
  Status status = Status::open;
  // The evidence: kLeftOut until it is resolved, and when it is N/A.
  Category value = kLeftOut;
  // Counts up from 0 in the order of closing.
  std::uint16_t closedRank = 0;

  bool isOpen() const { return status == Status::open; }
  bool isFinal() const { return status == Status::final; }
  bool operator==(const Indicator&) const = default;
};

// A market's indicators in order of addition. States share it until one is added or changes status.
using Roster = std::vector<Indicator>;
using RosterPtr = std::shared_ptr<const Roster>;

}  // namespace lavex
