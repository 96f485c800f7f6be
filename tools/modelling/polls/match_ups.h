#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/modelling/polls/archive_files.h"
#include "tools/modelling/polls/named_column.h"

namespace lavex::polls {

// A poll's question that sets the two candidates against each other.
struct MatchUp {
  std::uint32_t ownRow = 0;
  std::uint32_t otherRow = 0;
  // All that it offers.
  std::uint32_t candidates = 2;
};

// Where a file has the candidates' shares: in a column each, or in a row each.
class ShareLayout {
 public:
  static void announce(const PollColumns& names, files::TableOptions& options);

  ShareLayout(const files::Table& table, const PollColumns& names);

  bool hasRowPerCandidate() const { return !answers_.empty(); }
  std::size_t ownColumn() const { return own_; }
  std::size_t otherColumn() const { return other_; }

  // Notes the rows that it leaves out. The columns `labels` and `pollId` tell one poll from
  // another.
  std::vector<MatchUp> matchUps(files::Table& table, const std::vector<std::size_t>& labels,
                                std::optional<std::size_t> pollId) const;

 private:
  const PollColumns& names_;
  // The columns that name a row's candidate.
  std::vector<std::size_t> answers_;
  std::size_t own_ = 0;
  std::size_t other_ = 0;
};

}  // namespace lavex::polls
