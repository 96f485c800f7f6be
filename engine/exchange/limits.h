#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/exchange/records/ids.h"

namespace lavex {

// Lengths of text, in characters.
inline constexpr std::size_t kNameLengthMax = 60;
inline constexpr std::size_t kLabelLengthMax = 120;
inline constexpr std::size_t kTitleLengthMax = 500;
inline constexpr std::size_t kExternalIdLengthMax = 200;
inline constexpr std::size_t kUrlLengthMax = 2000;
inline constexpr std::size_t kProseLengthMax = 20'000;
inline constexpr std::size_t kCommentLengthMax = 10'000;
inline constexpr std::size_t kDisputeLengthMax = 2000;
inline constexpr std::size_t kTopicLengthMax = 40;

inline constexpr std::size_t kRangesMax = 16;
inline constexpr std::int64_t kWeightMax = 1'000'000;
// A resolution changes all of a question's markets in one transaction.
inline constexpr std::size_t kMarketsPerQuestionMax = 1000;
// Of those, the markets of one account that did not write the question.
inline constexpr std::int64_t kMarketsPerBorrowerMax = 50;
// Of each kind, per account: keys, sessions, invitations. The oldest session makes room.
inline constexpr std::size_t kCredentialsMax = 500;
inline constexpr std::int64_t kPendingProposalsMax = 200;
inline constexpr std::int64_t kPendingProposalsPerAccountMax = 10;
// Besides its creator and the house. One transaction repays them all.
inline constexpr std::int64_t kFundersMax = 200;
inline constexpr std::size_t kOrdersPerMarketMax = 500;
inline constexpr std::size_t kOrdersPerHoldingMax = 20;
inline constexpr std::size_t kTournamentsPerAccountMax = 500;
inline constexpr std::size_t kMarketsPerTournamentMax = 500;
inline constexpr std::int64_t kMembersMax = 100'000;
inline constexpr std::size_t kDisputesPerAnswerMax = 200;
inline constexpr std::size_t kTopicsPerMarketMax = 5;
inline constexpr std::size_t kFollowedMarketsMax = 2000;
inline constexpr std::size_t kFollowedTopicsMax = 200;
// Of a tournament's bankroll or cap.
inline constexpr double kAllowanceCreditsMax = 1e6;
// The end of the year 9999.
inline constexpr Time kTimeMax{253'402'300'799'999};

}  // namespace lavex
