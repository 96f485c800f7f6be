#include "tools/cli/client/examples.h"

#include <initializer_list>
#include <utility>

#include "api/files/market_file.h"
#include "api/service/blocking.h"
#include "api/service/service.h"
#include "api/wire/terms.h"

namespace lavex::client {
namespace {

// It has no password and no key, so an admin resolves the examples' questions.
constexpr const char* kExamplesOwner = "Lavex examples";

constexpr std::initializer_list<std::pair<const char*, const char*>> kExampleFiles = {
#include "example_markets.inc"
};

Id examplesOwner(Service& service) {
  std::optional<Account> found;
  readAndWait(service, [&](Queries& queries) { found = queries.accountNamed(kExamplesOwner); });
  if (!found) return service.call({kOperator, OpenAccount{.name = kExamplesOwner}}).subject;
  if (!found->passwordHash.empty() || !found->credentials.empty()) {
    refuseField("--examples", "needs the account name \"Lavex examples\", which someone has taken");
  }
  return found->id;
}

}  // namespace

std::span<const std::pair<const char*, const char*>> exampleFiles() { return kExampleFiles; }

void openExamples(Service& service) {
  const Id owner = examplesOwner(service);
  for (const auto& file : kExampleFiles) {
    Id existing;
    readAndWait(service, [&](Queries& queries) {
      existing = queries.withExternalId(Named::market, owner, file.first);
    });
    if (existing != 0) continue;

    CreateMarket opening = files::parseMarketFile(file.second).market;
    api::defaultLoadings(opening);
    opening.externalId = file.first;
    std::vector<Answers> answers;
    answers.reserve(opening.indicators.size());
    for (const IndicatorDraft& draft : opening.indicators) answers.push_back(draft.terms.answers);
    service.call({kOperator, GrantCredits{owner, priceOpening(opening, answers).cost}});
    service.call({owner, std::move(opening)});
  }
}

}  // namespace lavex::client
