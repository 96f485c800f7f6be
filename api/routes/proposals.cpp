#include "api/routes/answers.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

void listProposals(Call& call) {
  const auto fetch = [market = call.id()](Queries& queries, PageRequest) {
    // A market holds fewer pending proposals than one page does.
    return queries.proposals(queries.market(market)->id, ProposalStatus::pending,
                             {0, kPageSizeMax});
  };
  answerPage(call, fetch, &RecordWriter::proposal);
}

void answerProposal(Call& call, Id proposal) {
  call.answer([proposal](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).proposal(queries.proposal(proposal));
  });
}

void proposeIndicator(Call& call) {
  call.withMarket([&call](const MarketPtr& market) {
    ProposeIndicator proposal = call.decode([&](const json::Value& body) {
      return ProposeIndicator{market->id, readIndicatorDraft(body),
                              body.optional("note", &json::Value::text).value_or("")};
    });
    defaultLoading(proposal.indicator.forecast, market->state->family());
    executeAndAnswer(call, std::move(proposal), answerProposal);
  });
}

void declineProposal(Call& call) {
  call.read([&call](Queries& queries) {
    if (queries.proposal(call.id(1)).market != call.id()) {
      throw Refusal(Fault::notFound, "notFound", "this market has no such proposal");
    }
    executeAndConfirm(call, DeclineProposal{call.id(1)});
  });
}

}  // namespace

Routes proposalRoutes() {
  return {
      {"GET", "/v1/markets/{id}/proposals", Access::anyone, listProposals},
      {"POST", "/v1/markets/{id}/proposals", Access::trader, proposeIndicator},
      {"DELETE", "/v1/markets/{id}/proposals/{proposalId}", Access::trader, declineProposal},
  };
}

}  // namespace lavex::api
