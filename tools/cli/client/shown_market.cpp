#include "tools/cli/client/shown_market.h"

#include <fmt/core.h>

#include "api/files/text.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/terms.h"

namespace lavex::client {
namespace {

using json::Value;

std::string nameIn(const Value& holder) {
  return holder.optional("name", &Value::text).value_or("");
}

LatentView readLatentView(const Value& latent) {
  return {latent["mean"].number(), latent["sd"].number()};
}

ScenarioView readScenarioView(const Value& scenario) {
  return {nameIn(scenario), scenario["weight"].number(),
          scenario.optional("foldedInto", &Value::index)};
}

IndicatorView readIndicatorView(const Value& indicator) {
  return {.estimate = api::readShownEstimate(indicator).value(),
          .loadings = api::readLoadings(indicator),
          .categories = indicator.list("distribution", &Value::number)};
}

Question readShownQuestion(const Value& indicator) {
  Question question{.id = api::readId(indicator["questionId"]),
                    .terms = readShownTerms(indicator),
                    .status = indicator["status"].choice<Status>(api::kStatuses)};
  question.resolution = indicator.optional("outcome", [&](const Value& outcome) {
    if (outcome.isText() || outcome.isObject())
      return api::readResolution(outcome, question.terms.answers);
    return Resolution{Resolution::Kind::value, outcome.number()};
  });
  return question;
}

}  // namespace

QuestionTerms readShownTerms(const Value& question) {
  QuestionTerms terms{.title = question["title"].text()};
  api::readAnswers(question, terms, api::DateCheck::skipped);
  return terms;
}

View readView(const Value& holder) {
  const Value latent = holder["latent"];
  View view{.latents = latent.list("factors", readLatentView),
            .scenarios = latent.list("classes", readScenarioView),
            .indicators = holder.list("indicators", readIndicatorView)};
  if (latent.find("mean")) view.latents = {readLatentView(latent)};
  return view;
}

ShownMarket::ShownMarket(const Reply& reply)
    : id(reply["id"].text()),
      title(reply["title"].text()),
      status(reply["status"].text()),
      version(reply["version"].integer()),
      liquidity(reply["liquidity"].number()),
      deposit(reply["deposit"].number()),
      betCount(reply["betCount"].index()),
      latentName(nameIn(reply["latent"])),
      factorNames(reply["latent"].list("factors", nameIn)),
      view(readView(reply.root())),
      questions(reply["indicators"].list(readShownQuestion)),
      settlementPrices(reply["indicators"].list([](const Value& indicator) {
        return indicator.list("settlementPrice", &Value::number);
      })) {}

std::size_t ShownMarket::find(const std::string& question) const {
  for (std::size_t index = 0; index < questions.size(); ++index) {
    if (api::idText(questions[index].id) == question) return index;
  }
  const std::string wanted = files::labelKey(question);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> partial;
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const std::string key = files::labelKey(questions[index].terms.title);
    if (key == wanted) exact.push_back(index);
    if (key.find(wanted) != std::string::npos) partial.push_back(index);
  }
  const auto& found = exact.empty() ? partial : exact;
  if (found.size() == 1) return found[0];
  throw Refusal(Fault::notFound, "notFound",
                fmt::format("{} matches {} of the market's questions; `lavex market show {}` lists "
                            "their ids",
                            files::inQuotes(question), found.size(), id));
}

ShownMarket fetchMarket(Client& api, std::string_view market) {
  return ShownMarket(api.get(marketPath(market)));
}

Reply resolveQuestion(Client& api, const Question& question, const Resolution& resolution) {
  return api.post(fmt::format("/v1/questions/{}/resolve", api::idText(question.id)),
                  [&](json::Writer& out) { api::writeResolution(out.key("outcome"), resolution); });
}

}  // namespace lavex::client
