#include "tools/modelling/fit/fit.h"

#include <fmt/core.h>

#include <filesystem>

#include "api/files/market_writer.h"
#include "api/files/text.h"
#include "api/wire/requests.h"
#include "engine/families/families.h"
#include "engine/model/limits.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/table_flags.h"
#include "tools/cli/command.h"
#include "tools/modelling/fit/choice_order.h"
#include "tools/terminal/layout.h"
#include "tools/terminal/progress.h"

namespace lavex::cli {
namespace {

struct FitCommand {
  std::string path;
  std::string output;
  std::string title;
  std::string link;
  std::optional<std::int64_t> classes;
  std::optional<std::int64_t> factors;
  std::int64_t seed = 1;
  bool json = false;
  fit::CaseOptions reading;
  fit::Search search;

  Flags flags() {
    return client::withTableFlags(
        {{"FILE", &path, "A table with a row per case and a column per question", true},
         {"-o,--output,--out", &output, "Write the market file here; - prints it", false, "",
          "FILE"},
         {"--title", &title, "The market's title; by default the file's name"},
         {.name = "--link",
          .target = &link,
          .help = "By default probit",
          .choices = {"probit", "logit"}},
         {"--classes", &classes, "Fit this many scenarios, from 2 to 16"},
         {"--factors", &factors, "Fit 1, 2 or 3 latents; by default 1"},
         {"--count", &reading.countColumn,
          "The column that counts each row's cases; by default count", false, "", "COLUMN"},
         {"--ignore", &reading.ignored, "Leave out a column; may be repeated", false, "", "COLUMN"},
         {"--missing", &reading.missing,
          "A code that stands for no answer, such as 99; may be repeated", false, "", "CODE"},
         {"--numeric", &reading.numeric,
          "Take a column's numbers as they are, though they look like codes or row numbers", false,
          "", "COLUMN"},
         {"--choice", &reading.choices,
          "Read a column of names as a multiple-choice question; may be repeated", false, "",
          "COLUMN"},
         {"--log", &reading.logarithmic, "Put a number on a log axis; may be repeated", false, "",
          "COLUMN"},
         {"--above", &reading.above, "Read every number as YES if it is above this, or else NO"},
         {"--starts", &search.starts, "Random starts for scenarios; 0 chooses by the data's size"},
         {"--seed", &seed, "For those starts"},
         {"--iterations", &search.iterationsMax, "The most iterations from one start"},
         {"--json", &json, "Print JSON"}},
        reading.table);
  }

  void checkFlags() const {
    if (classes && (factors || !link.empty())) {
      refuseField("--classes", "cannot be given with --factors or --link");
    }
    if (classes) requireBetween("--classes", static_cast<double>(*classes), 2, kScenariosMax);
    requireBetween("--factors", static_cast<double>(factors.value_or(1)), 1, kFactorsMax);
    requireBetween("--starts", search.starts, 0, 100'000);
    requireBetween("--iterations", search.iterationsMax, 1, 1e6);
    if (reading.above) requireBetween("--above", *reading.above, -1e15, 1e15);
    if (json && output == "-") refuseField("--json", "cannot be given with --output -");
    std::error_code absent;
    if (std::filesystem::equivalent(path, output, absent)) {
      refuseField("--output", "would overwrite the cases");
    }
  }

  fit::Fit estimate(fit::Cases& cases) {
    terminal::ProgressBar progress("Fitting");
    search.progress = [&](double done) { progress.show(done); };
    search.seed = seed;
    if (classes) return fit::fitScenarios(cases, *classes, search);
    fit::orderChoices(cases, factors.value_or(1));
    return fit::fitFactors(cases, factors.value_or(1), link == "logit" ? Link::logit : Link::probit,
                           search);
  }

  // The best fit may break a market's rules, as when no question follows the latent.
  static void warnUnlessItOpens(const CreateMarket& opening, fit::Fit& result) {
    if (result.link == Link::logit && std::holds_alternative<FactorTerms>(opening.latent)) {
      result.warnings.emplace_back(
          "it would not open as fitted: several latents take the probit link");
    }
    try {
      ModelTerms terms{opening.latent};
      for (const IndicatorDraft& draft : opening.indicators) {
        terms.indicators.push_back({draft.terms.answers, draft.forecast});
      }
      openState(terms);
    } catch (const Refusal& refusal) {
      result.warnings.push_back(fmt::format("it would not open as a market: {}", refusal.what()));
    }
  }

  void run() {
    checkFlags();
    fit::Cases cases = fit::readCases(files::readBytes(path), reading);
    client::printNotes(cases.notes);
    fit::Fit result = estimate(cases);
    CreateMarket market = fit::marketOf(cases, result);
    market.text.title =
        oneLine(title.empty() ? std::filesystem::path(path).stem().string() : title);
    warnUnlessItOpens(market, result);
    if (!result.converged) {
      result.warnings.push_back(fmt::format("the fit has not converged after {}",
                                            terminal::counted(result.iterations, "iteration")));
    }
    for (const std::string& warning : result.warnings) fmt::print(stderr, "lavex: {}\n", warning);

    if (output == "-") return fmt::print("{}", files::writeMarketFile(market));
    if (!output.empty()) files::writeBytes(output, files::writeMarketFile(market));
    if (json) {
      return client::printJson(
          {json::objectOf([&](json::Writer& out) { write(out, cases, result, market); })});
    }
    print(cases, result, market);
  }

  static void write(json::Writer& out, const fit::Cases& cases, const fit::Fit& result,
                    const CreateMarket& market) {
    api::writeNewMarket(out, market);
    out.field("logLikelihood", result.logLikelihood);
    out.field("bic", result.bic(cases));
    out.field("parameters", result.parameters);
    out.field("cases", cases.total);
    out.field("converged", result.converged);
    out.field("iterations", result.iterations);
    out.key("notes").array(cases.notes);
    out.key("warnings").array(result.warnings);
    if (result.starts == 0) return;
    out.field("starts", result.starts);
    out.field("startsAtBest", result.startsAtBest);
  }

  void print(const fit::Cases& cases, const fit::Fit& result, const CreateMarket& market) const {
    const terminal::Rows rows = files::indicatorTable(market, 4);
    terminal::printTable(rows, "l" + std::string(rows[0].size() - 1, 'r'));
    fmt::print("\n");
    if (const auto* scenarios = std::get_if<ScenarioTerms>(&market.latent)) {
      View view;
      for (std::size_t k = 0; k < scenarios->names.size(); ++k) {
        view.scenarios.push_back({scenarios->names[k], scenarios->weights[k]});
      }
      fmt::print("{}. {} of {} starts reached this maximum.\n", client::latentText(view),
                 result.startsAtBest, result.starts);
    }
    fmt::print("Log-likelihood {:.4f} and BIC {:.2f}, from {} cases and {} parameters. {}\n",
               result.logLikelihood, result.bic(cases), terminal::figure(cases.total),
               result.parameters, result.converged ? "It has converged." : "It has NOT converged.");
    if (output.empty()) return fmt::print("--output FILE writes it for `lavex market create`.\n");
    fmt::print("Open it with `lavex market create {}`.\n", output);
  }
};

const Subcommand<FitCommand> kFit("fit", "Estimate a market from past outcomes or a model's draws");

}  // namespace
}  // namespace lavex::cli
