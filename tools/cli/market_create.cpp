#include <fmt/core.h>

#include <filesystem>

#include "api/files/market_writer.h"
#include "api/wire/ids.h"
#include "api/wire/requests.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct MarketCreate {
  static constexpr double kSubsidyDefault = 100;

  std::string path;
  std::string title;
  std::string description;
  std::optional<double> liquidity;
  std::optional<double> subsidy;
  std::string link;
  std::optional<double> mean;
  std::optional<double> sd;
  std::optional<std::int64_t> threshold;
  bool dryRun = false;
  client::MarketFileFlags reading;
  client::Connection connection;

  Flags flags() {
    return connection.after(reading.after(
        {{"FILE", &path, "A table with title, probability, and perhaps loading and weight", true},
         {"--title", &title, "By default the file's #title, or else its name"},
         {"--description", &description, "What the market is about"},
         {"--subsidy", &subsidy, "The credits to deposit; 100 by default"},
         {"--liquidity", &liquidity, "The liquidity to open with, whatever deposit that takes"},
         {.name = "--link",
          .target = &link,
          .help = "By default probit",
          .choices = {"probit", "logit"}},
         {"--mean", &mean, "The latent's opening mean; 0 by default"},
         {"--sd", &sd, "The latent's opening sd; 1 by default"},
         {"--threshold", &threshold, "The mark for the total of the weights, such as 270"},
         {"--dry-run", &dryRun, "Only show its opening prices and its cost"}}));
  }

  // Flags override the file's settings.
  CreateMarket withFlags(CreateMarket market) const {
    if (!title.empty()) market.text.title = title;
    if (market.text.title.empty()) {
      market.text.title = path == "-" ? "Untitled" : std::filesystem::path(path).stem().string();
    }
    if (!description.empty()) market.text.description = description;
    if (threshold) market.text.totalTarget = *threshold;
    if (liquidity || subsidy) {
      market.liquidity = liquidity;
      market.subsidy.reset();
    }
    if (subsidy || (!market.liquidity && !market.subsidy)) {
      market.subsidy = Money::fromCredits(subsidy.value_or(kSubsidyDefault), "--subsidy");
    }
    if (link.empty() && !mean && !sd) return market;
    auto* latent = std::get_if<ContinuousTerms>(&market.latent);
    if (latent == nullptr) {
      throw std::runtime_error(
          "--link, --mean and --sd do not go with scenarios or several latents");
    }
    if (!link.empty()) latent->link = link == "logit" ? Link::logit : Link::probit;
    latent->mean = mean.value_or(latent->mean);
    latent->sd = sd.value_or(latent->sd);
    return market;
  }

  static std::vector<QuestionTerms> questionsOf(const CreateMarket& market, client::Client& api) {
    std::vector<QuestionTerms> questions;
    questions.reserve(market.indicators.size());
    for (const IndicatorDraft& draft : market.indicators) {
      questions.push_back(
          draft.question == 0
              ? draft.terms
              : client::readShownTerms(
                    api.get("/v1/questions/" + api::idText(draft.question)).root()));
    }
    return questions;
  }

  void run() const {
    client::MarketSource source(path, reading);
    client::Client api(connection);
    source.fetchManifoldRows(api, std::holds_alternative<ContinuousTerms>(source.market().latent));
    const CreateMarket market = withFlags(source.market());
    const auto fields = [&](json::Writer& out) { api::writeNewMarket(out, market); };
    try {
      if (connection.json) {
        return client::printJson(
            {api.post(dryRun ? "/v1/market-previews" : "/v1/markets", fields).text(),
             client::notesJson(source.notes())});
      }
      const client::Reply preview = api.post("/v1/market-previews", fields);
      if (dryRun) {
        client::printOpening(client::readView(preview.root()), files::factorNames(market),
                             questionsOf(market, api));
      } else {
        const client::ShownMarket created(api.post("/v1/markets", fields));
        client::printMarket(created);
        fmt::print("\nOpened at {}/markets/{}\n", api.server(), created.id);
      }
      fmt::print(
          "A liquidity of {} takes a deposit of {} credits, of which you can expect to lose "
          "{:.2f}.\n",
          terminal::figure(preview["liquidity"].number()),
          client::credits(preview["deposit"].number()), preview["expectedCost"].number());
      if (dryRun)
        fmt::print("{}.\n", client::impactText(priceImpactAt(preview["liquidity"].number())));
      if (const auto advice = preview["priceImpact"].find("advice"))
        fmt::print("{}\n", advice->text());
    } catch (const Refusal& refusal) {
      throw source.located(refusal);
    }
  }
};

const Subcommand<MarketCreate> kMarketCreate("market create",
                                             "Open a market from a CSV file or a workbook");

}  // namespace
}  // namespace lavex::cli
