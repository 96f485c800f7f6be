#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tools/modelling/score/dataset.h"

namespace lavex::score {

// One row's claim about an event that other rows may be about too.
struct FiledClaim {
  scoring::Claim claim;
  std::uint32_t event = 0;
  Place place;
  // When it was made: a number, or a date in days. NaN if the row does not say.
  double time = 0;
};

// Makes one claim of each option from a forecaster's rows about one event, which are in order of
// option. Refuses rows that differ where it cannot tell which is the later.
class Revisions {
 public:
  // `timeProblem` says why some row's time could not be read, if one could not.
  Revisions(const Dataset& dataset, std::vector<files::Notes>& notes, bool averages,
            std::string timeProblem)
      : dataset_(dataset),
        notes_(notes),
        averages_(averages),
        timeProblem_(std::move(timeProblem)) {}

  // An average runs up to `end`, and weighs each forecast by how long it stood.
  void merge(std::span<const FiledClaim> rows, double end, std::vector<scoring::Claim>& claims);

 private:
  void sortInTime(std::span<const FiledClaim> rows);
  void note(const FiledClaim& row, std::string_view remark);
  [[noreturn]] void refuseClash(const FiledClaim& first, const FiledClaim& second) const;

  const Dataset& dataset_;
  std::vector<files::Notes>& notes_;
  bool averages_;
  std::string timeProblem_;
  std::vector<FiledClaim> rows_;
};

}  // namespace lavex::score
