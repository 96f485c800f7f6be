#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/money.h"
#include "engine/exchange/records/questions.h"

// What a market is about, and what others would like to add to it.
namespace lavex {

// The words on one latent's axis.
struct LatentLabels {
  std::string name;
  std::string unit;
  std::string low;
  std::string high;
};

// A stretch of a latent that the creator has named, such as "war". An absent end is open.
struct NamedRange {
  std::string name;
  std::optional<double> from;
  std::optional<double> to;
  std::uint32_t factor = 0;
};

// What a creator says about a market. None of it affects money.
struct MarketText {
  std::string title;
  std::string description;
  // One per latent. A scenario market may have one, for its name.
  std::vector<LatentLabels> latents;
  std::vector<NamedRange> ranges;
  // What the weighted total counts ("electoral votes"), and the total that matters (270).
  std::string totalName;
  std::optional<double> totalTarget;
  // In a listing, each is as topicNamed() gives it.
  std::vector<std::string> topics;
};

struct ListedIndicator {
  Id question = 0;
  // Its part in the market's weighted total, if the creator gave one.
  std::optional<std::int64_t> weight;
};

// The part of a market that bets do not change.
struct Listing {
  Id creator = 0;
  Id currency = kCredits;
  Time createdAt = 0;
  MarketText text;
  // Unique among its creator's markets.
  std::string externalId;
  // What a continuous market opened with.
  Link link = Link::probit;
  double openingMean = 0;
  double openingSd = 1;
  // In order of addition, like the state's roster.
  std::vector<ListedIndicator> indicators;
  Id visibility = kEveryone;
  // Set in a market for points, which has no deposit and no stakes. A holding's `paidIn` is there
  // only a bound on its loss, which must stay within this.
  std::optional<Money> cap;
  // Whether an admin has taken it out of the list of markets.
  bool unlisted = false;

  // Who pays for its opening and its questions, and gets what is last left in its pot.
  Id funder() const { return currency == kCredits ? creator : kMint; }
  std::optional<std::size_t> indexOf(Id question) const;
};

// An indicator as a creator or proposer gives it.
struct IndicatorDraft {
  // An existing question, or 0 to create one from `terms`.
  Id question = 0;
  QuestionTerms terms;
  Forecast forecast;
  std::optional<std::int64_t> weight;
};

enum class ProposalStatus : std::uint8_t { pending, accepted, declined };

// An indicator that someone would like a market's creator to add.
struct Proposal {
  Id id = 0;
  Id market = 0;
  Id proposer = 0;
  IndicatorDraft indicator;
  std::string note;
  Time createdAt = 0;
  ProposalStatus status = ProposalStatus::pending;
};

}  // namespace lavex
