#include "tests/simulation/disputes.h"

#include <algorithm>
#include <stdexcept>

namespace lavex::simulation {
namespace {

void failIf(bool isBroken, const char* fault) {
  if (isBroken) throw std::runtime_error(fault);
}

}  // namespace

void Disputes::notice(Books& books, const Event& event) {
  if (const auto* change = event.as<QuestionChanged>()) noticeChange(event, *change);
  if (const auto* dispute = event.as<AnswerDisputed>()) {
    noticeDispute(books, event, books.questions.at(dispute->question));
  }
  if (const auto* ruling = event.as<AnswerUpheld>()) {
    noticeRuling(books, event, books.questions.at(ruling->question));
  }
  if (event.is<PaidOut, MarketSettled>()) noticePayment(event, books.markets.at(event.market));
}

void Disputes::noticeChange(const Event& event, const QuestionChanged& change) {
  const auto found = provisional_.find(change.question);
  if (found != provisional_.end()) {
    const Answer& answer = found->second;
    if (change.resolution != answer.resolution) {
      if (answer.isHeld) ++tallies_["disputed answer changed"];
    } else if (change.status == Status::provisional) {
      return;
    } else {
      // An admin can cut a grace period short, but ends a hold only by a ruling.
      const bool isCutShort = event.byAdmin && !answer.isHeld;
      failIf(event.at < answer.deadline() && !isCutShort, "the answer became final too early");
      if (answer.isHeld) ++tallies_["hold ran out"];
    }
    provisional_.erase(found);
  }
  if (change.status == Status::provisional) {
    provisional_[change.question] = {*change.resolution, change.finalAt};
  }
}

void Disputes::noticeDispute(Books& books, const Event& event, const Question& question) {
  Answer& answer = provisional_.at(question.id);
  failIf(event.at >= answer.deadline(), "the dispute came after the answer was due to be final");
  failIf(!answer.disputers.insert(event.actor).second, "an account disputed one answer twice");
  const auto hasTraded = [&](Id market) {
    const Holding* holding = books.holdings.find({market, event.actor});
    return holding != nullptr && holding->trades > 0;
  };
  failIf(std::ranges::none_of(question.markets, hasTraded), "the disputer has never traded on it");
  answer.isHeld = true;
  failIf(question.dueAt() != answer.deadline(), "the hold has the wrong length");
  ++tallies_["dispute"];
}

void Disputes::noticeRuling(Books& books, const Event& event, const Question& question) {
  Answer& answer = provisional_.at(question.id);
  failIf(!answer.isHeld || event.at >= answer.deadline(), "no dispute awaited the ruling");
  answer.isHeld = false;
  if (event.at >= answer.graceEnd) ++tallies_["ruling after the grace period"];
  if (event.actor == kOperator || books.accounts.at(event.actor).admin) return;
  const auto organises = [&](Id market) {
    const Id currency = books.markets.at(market).listing->currency;
    return currency != kCredits && books.tournaments.at(currency).organiser == event.actor;
  };
  failIf(!std::ranges::all_of(question.markets, organises),
         "the ruling is by no admin or organiser");
  ++tallies_["organiser's ruling"];
}

void Disputes::noticePayment(const Event& event, const Market& market) {
  // A cancelled market settles its questions in its own way.
  if (market.cancelled) return;
  const auto* paid = event.as<PaidOut>();
  if (paid != nullptr && paid->reason != PayoutReason::settlement) {
    for (const Id question : paid->questions) {
      failIf(provisional_.contains(question), "shares were paid on an answer that is not final");
    }
    return;
  }
  for (const ListedIndicator& listed : market.listing->indicators) {
    failIf(provisional_.contains(listed.question), "it settled on an answer that is not final");
  }
}

}  // namespace lavex::simulation
