#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/exchange/records/ids.h"
#include "engine/model/state.h"

// The records of questions, which markets share.
namespace lavex {

struct QuestionTerms {
  std::string title;
  std::string criteria;
  Answers answers;
  std::string unit;
  // An ordered question's levels, lowest first, or a choice's answers.
  std::vector<std::string> levels;
  Time closesAt = 0;
  // Unique among its creator's questions.
  std::string externalId;
  // For a mirror of a question elsewhere: its key there ("manifold:abc123"), and its page.
  std::string source;
  std::string sourceUrl;
  // The ids of the answers there when it was made. For a number, date or level: one per category,
  // empty for a tail that has none.
  std::vector<std::string> sourceAnswers;

  bool isWordedAs(const QuestionTerms& other) const {
    return title == other.title && criteria == other.criteria;
  }
};

struct Resolution {
  // `below` and `above` are the tails of a number or date, whose value may never be known.
  enum class Kind : std::uint8_t { notApplicable, no, yes, value, below, above, price };
  Kind kind = Kind::notApplicable;
  // A number, a date in epoch milliseconds, or a level counted from 0.
  double value = 0;
  // For `price`. N/A is settled at a price too, which each of the question's markets works out.
  SettlementPrice price;

  bool operator==(const Resolution&) const = default;
};

struct Question {
  Id id = 0;
  Id creator = 0;
  QuestionTerms terms;
  Time createdAt = 0;
  Status status = Status::open;
  Time closedAt = 0;
  // These four are set while the status is provisional or final.
  std::optional<Resolution> resolution;
  Id resolver = 0;
  Time resolvedAt = 0;
  Time finalAt = 0;
  // The markets in which it is an indicator.
  std::vector<Id> markets;
  // The tournament for whose market it was written, if any.
  Id tournament = 0;
  Id visibility = kEveryone;
  // When its title or criteria last changed.
  Time rewordedAt = 0;
  // Whether an admin gave the resolution in its creator's place. Only admins can then change it.
  bool resolvedByAdmin = false;
  // Whether a resolution has been corrected or withdrawn. Only admins can do that again.
  bool wasCorrected = false;
  // Those who have disputed the provisional resolution that stands.
  std::vector<Id> disputers;
  // Set while a dispute awaits a ruling: when the resolution becomes final without one.
  Time heldUntil = 0;
  // Whether its creator, as the organiser of all its markets, can give that ruling.
  bool organiserMayRule = false;

  bool isDisputed() const { return status == Status::provisional && heldUntil != 0; }
  // When it closes or becomes final by itself.
  Time dueAt() const {
    if (status == Status::open) return terms.closesAt;
    if (isDisputed()) return heldUntil;
    return status == Status::provisional ? finalAt : 0;
  }
};

}  // namespace lavex
