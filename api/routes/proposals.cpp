#include "api/routes/answers.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

Reply listProposals(Call& call) {
  const auto fetch = [market = call.input.id()](Queries& queries, PageRequest) {
    // A market holds fewer pending proposals than one page does.
    return queries.proposals(queries.market(market)->id, ProposalStatus::pending,
                             {0, kPageSizeMax});
  };
  return answerPage(call, fetch, &RecordWriter::proposal);
}

Reply answerProposal(Call& call, Id proposal) {
  return answer(call, [proposal](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).proposal(queries.proposal(proposal));
  });
}

Reply proposeIndicator(Call& call) {
  const MarketPtr market = co_await call.market();
  ProposeIndicator proposal = co_await call.decode([&](const json::Value& body) {
    return ProposeIndicator{market->id, readIndicatorDraft(body),
                            body.optional("note", &json::Value::text).value_or("")};
  });
  defaultLoading(proposal.indicator.forecast, market->state->family());
  co_return co_await executeAndAnswer(call, proposal, answerProposal);
}

Reply declineProposal(Call& call) {
  const Id proposal = call.input.id(1);
  const Id market =
      co_await call.read([&](Queries& queries) { return queries.proposal(proposal).market; });
  if (market != call.input.id())
    throw Refusal(Fault::notFound, "notFound", "this market has no such proposal");
  co_return co_await executeAndConfirm(call, DeclineProposal{proposal});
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
