#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/client/flags.h"
#include "tools/cli/client/market_source.h"

namespace lavex::client {

// A move that is ready to be sent.
struct EncodedMove {
  std::string json;
  // The question whose shares it buys, if it buys any.
  std::size_t indicator = 0;
};

// The place of the question whose shares the move buys, or 0 if it buys none.
std::size_t indicatorBoughtBy(const Move& move);

// The flags of `lavex bet` that say what the bet claims.
class MoveFlags {
 public:
  cli::Flags flags();

  // Refuses flags that make no move, or more than one.
  EncodedMove moveOn(const ShownMarket& market) const;
  // On the file that moveOn() read, if it read one.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::size_t indicatorIn(const ShownMarket& market) const;
  Move drag(const ShownMarket& market) const;
  Move onQuestion(const ShownMarket& market) const;
  Distribution distributionFor(const QuestionTerms& question, Distribution prices) const;
  Move purchase(const ShownMarket& market) const;
  Move onWeights(const std::vector<ScenarioView>& scenarios) const;
  Move proposal(const ShownMarket& market) const;
  StateMove fromFile(const ShownMarket& market) const;
  EncodedMove asGiven(const ShownMarket& market) const;

  std::optional<double> mean_;
  std::optional<double> sd_;
  std::string factor_;
  bool hold_ = false;
  std::string question_;
  std::string buy_;
  std::string against_;
  std::string from_;
  std::string to_;
  std::optional<double> amount_;
  std::string probability_;
  std::string answer_;
  std::string distribution_;
  std::string median_;
  std::string low_;
  std::string high_;
  bool only_ = false;
  std::string weights_;
  std::string scenario_;
  std::string weight_;
  std::string split_;
  std::string state_;
  std::string move_;
  MarketFileFlags reading_;
  mutable std::vector<std::string> notes_;
};

}  // namespace lavex::client
