#include "tools/cli/examples.h"

#include <future>
#include <initializer_list>
#include <utility>

#include "api/files/market_file.h"
#include "api/service/service.h"
#include "api/wire/terms.h"

namespace lavex::cli {
namespace {

// It has no password and no key, so an admin resolves the examples' questions.
constexpr const char* kExamplesOwner = "Lavex examples";

constexpr std::initializer_list<std::pair<const char*, const char*>> kExampleFiles = {
#include "example_markets.inc"
};

template <class Read>
auto readNow(Service& service, const Read& read) {
  using Answer = std::invoke_result_t<Read, Queries&>;
  const auto answer = std::make_shared<std::promise<Answer>>();
  service.read([&read, answer](Queries& queries) { answer->set_value(read(queries)); },
               [answer](const std::exception_ptr& error) { answer->set_exception(error); });
  return answer->get_future().get();
}

Id examplesOwner(Service& service) {
  const std::optional<Account> found =
      readNow(service, [](Queries& queries) { return queries.accountNamed(kExamplesOwner); });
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
    const auto existing = [&](Queries& queries) {
      return queries.withExternalId(Named::market, owner, file.first);
    };
    if (readNow(service, existing) != 0) continue;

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

}  // namespace lavex::cli
