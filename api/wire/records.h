#pragma once

#include <map>

#include "api/json/writer.h"
#include "api/wire/shares.h"
#include "storage/queries.h"

namespace lavex::api {

// What kind of line an event is in its account's ledger.
std::string_view ledgerReason(const Event& event);

// Writes the JSON of the exchange's records, as fields of an open object. It looks up the names
// that they refer to, each once.
class RecordWriter {
 public:
  RecordWriter(Queries& queries, json::Writer& out) : queries_(queries), out_(out) {}

  void account(const Account& account);
  void key(const Credential& credential);
  // The field `name`, holding an account's id, its name and that of its platform.
  void person(std::string_view name, Id account);
  // `marketId` and `marketTitle`.
  void marketName(Id market);
  // `questionId` and `questionTitle`.
  void questionName(Id question);
  void questionAnswers(Id question);
  void question(const Question& question);
  void questionVersion(const QuestionVersion& version);
  void marketSummary(const Market& market);
  // `mainQuestions` and `latentBefore`, which compare it with a day before `now`.
  void highlights(const Market& market, Time now);
  void market(const Market& market);
  void proposal(const Proposal& proposal);
  void trade(const Moment& moment);
  void historyPoint(const Moment& moment, Detail detail);
  // `version`, `at`, `kind` and the question of a bet.
  void moveName(const Event& bet);
  void order(const Order& order);
  void ledgerEntry(const Event& event);

  // The field `tournament`, unless the currency is credits.
  void tournamentOf(Id currency);
  // As the account `reader` sees it.
  void tournament(const Tournament& tournament, Id reader, Time now);
  void member(const Member& member);
  void comment(const Comment& comment, bool showsHidden);
  void dispute(const Event& event);
  void notification(const Notification& notification);
  void adminAction(const Event& event);

  const Market& marketOf(Id id);

 private:
  const Account& personOf(Id account);
  const Question& questionOf(Id id);
  TradeFacts factsOf(const Event& trade);
  void tradeFacts(const TradeFacts& facts, const Event& trade);
  void tradeSummary(const TradeFacts& facts, const Event& trade);
  void questionTitleAt(Id id, const Event& trade);
  void paidQuestions(const PaidOut& payout);
  void tournamentTerms(const Tournament& tournament);
  void eventSubjects(const Event& event);
  void questionThen(Id question, const Event& event);
  void questionFacts(const Question& question);
  void marketFacts(const Market& market, const View& view, Detail detail);

  Queries& queries_;
  json::Writer& out_;
  std::map<Id, Account> people_;
  std::map<Id, MarketPtr> markets_;
  std::map<Id, Question> questions_;
  std::map<Id, Tournament> tournaments_;
};

}  // namespace lavex::api
