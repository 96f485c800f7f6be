#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/model/answers.h"
#include "engine/model/cut_points.h"
#include "engine/model/settlement_price.h"

namespace lavex {

enum class Status : std::uint8_t { open, closed, provisional, final };

// Which answers a belief is conditional on.
enum class Evidence : std::uint8_t { all, finals, none };

// The distributions that each scenario can give a binned question. The order is stored data.
enum class Form : std::uint8_t { normal, twoPieceNormal, categorical };

// What is known of one indicator, whatever the model family.
struct Indicator {
  Answers answers;
  Status status = Status::open;
  // The evidence: kLeftOut until it has a real answer.
  Category value = kLeftOut;
  // Counts up from 0 in the order of closing.
  std::uint16_t closedRank = 0;
  // Set if it is resolved without a real answer, and empty until the price has been worked out. A
  // final indicator with neither a value nor a price is left out of every payoff.
  std::optional<SettlementPrice> price;
  // What lets a binned question open at any distribution, fixed when it joins: the first on
  // continuous latents, and the second in a scenario market.
  CutPoints cuts;
  Form form = Form::normal;

  bool isOpen() const { return status == Status::open; }
  bool isFinal() const { return status == Status::final; }
  // Whether `value` is what every payoff will see. One that is settled at a price stays unknown.
  bool isDetermined() const { return isFinal() && !price; }
  Category answerIn(Evidence evidence) const {
    const bool counts = evidence == Evidence::all || (evidence == Evidence::finals && isFinal());
    return counts ? value : kLeftOut;
  }
  bool operator==(const Indicator&) const = default;
};

// A market's indicators in order of addition. States share it until one is added or changes status.
using Roster = std::vector<Indicator>;
using RosterPtr = std::shared_ptr<const Roster>;

// Whether some answer counts as evidence and may still be corrected.
bool hasProvisionalAnswer(const Roster& roster);

}  // namespace lavex
