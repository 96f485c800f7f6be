#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/table_flags.h"
#include "tools/cli/command.h"
#include "tools/modelling/score/report.h"
#include "tools/terminal/progress.h"

namespace lavex::cli {
namespace {

class ScoreCommand {
 public:
  Flags flags() {
    Flags all{
        {"FILE", &paths_, "Tables of forecasts, or - for standard input", true},
        columnFlag("--forecast", &layout_.forecasts,
                   "Probabilities, or a,b,c for several options; once per forecaster"),
        columnFlag("--odds,--bookmaker", &layout_.odds,
                   "The same for decimal odds, or a football-data.co.uk prefix such as B365"),
        columnFlag("--outcome", &layout_.outcome,
                   "What happened: yes or no, 0 to 1, or an option's name"),
        {"--yes", &layout_.yes, "The outcome that counts as yes; every other is a no"},
        {"--classes", &layout_.classes,
         "The outcomes that a forecast's columns stand for, like H,D,A"},
        columnFlag("--event", &layout_.event,
                   "What rows about the same event share; several as a,b"),
        columnFlag("--forecaster", &layout_.forecaster, "Whose forecast a row is"),
        columnFlag("--option", &layout_.option, "Which of its event's options a row is about"),
        columnFlag("--winner", &layout_.winner, "The option that happened, in place of --outcome"),
        columnFlag("--time", &layout_.time,
                   "When a forecast was made; by default timestamp or date"),
        columnFlag("--close", &layout_.close,
                   "When its event closed; later forecasts are left out"),
        {.name = "--revisions",
         .target = &revisions_,
         .help = "Which of a forecaster's forecasts of one event to score",
         .choices = {"latest", "average"}},
        columnFlag("--group", &layout_.group, "Also score each of its values apart"),
        columnFlag("--order", &layout_.order,
                   "The dates or numbers that order the events; by default `date`"),
        {"--raw", &layout_.raw, "Take 1/odds as they are, with the bookmaker's margin in"},
        {"--percent", &layout_.percent, "Forecasts run from 0 to 100"},
        {"--clip", &layout_.clip, "Keep every probability this far from 0 and 1"},
        {"--against", &options_.against, "Compare every forecaster with this one"},
        {"--bins", &bins_, "The bins of the reliability diagram"},
        {"--train", &options_.train, "The earliest part of the events, to recalibrate on"},
        {"--window", &window_, "The events in the rolling score; by default a twentieth"},
        {"--horizon", &horizon_, "How many events in a row may be correlated, for Diebold-Mariano"},
        {"--json", &json_, "Print JSON"},
        {"--per-event", &perEvent_, "Print JSON with every event's probabilities and scores"},
        {"--html", &htmlPath_, "Write a report with plots", false, "", "FILE"}};
    std::ranges::copy(outcomes_.flags("Another table that has the outcome of each --event"),
                      std::back_inserter(all));
    return client::withTableFlags(all, layout_.table);
  }

  void run() {
    applyFlags();
    std::vector<score::Input> inputs;
    inputs.reserve(paths_.size());
    for (const std::string& path : paths_) inputs.push_back({path, files::readBytes(path)});
    std::optional<score::Input> outcomes;
    if (const std::string& path = outcomes_.path(); !path.empty())
      outcomes = {path, files::readBytes(path)};

    terminal::ProgressBar bar("Scoring");
    constexpr double kReadingShare = 0.6;
    layout_.table.progress = [&](double done) { bar.show(kReadingShare * done); };
    options_.progress = [&](double done) { bar.show(kReadingShare + (1 - kReadingShare) * done); };
    const score::Dataset dataset = score::readDataset(std::move(inputs), outcomes, layout_);
    const score::Report report = score::makeReport(dataset, options_);
    bar.clear();
    client::printNotes(dataset.notes);

    if (!htmlPath_.empty()) files::writeBytes(htmlPath_, score::reportHtml(report));
    if (json_ || perEvent_) return fmt::print("{}\n", score::reportJson(report, perEvent_));
    score::printReport(report);
  }

 private:
  void applyFlags() {
    requireBetween("--bins", bins_, 1, 1000);
    requireBetween("--train", options_.train, 0, 1);
    requireBetween("--window", static_cast<double>(window_.value_or(2)), 2, 1e9);
    requireBetween("--horizon", static_cast<double>(horizon_.value_or(1)), 1, 1e9);
    for (const std::string& path : paths_) {
      std::error_code absent;
      if (std::filesystem::equivalent(path, htmlPath_, absent))
        refuseField("--html", "would overwrite " + path);
    }
    layout_.averagesRevisions = revisions_ == "average";
    layout_.outcomeTable = outcomes_.optionsBeside(layout_.table);
    options_.bins = bins_;
    options_.window = window_;
    options_.horizon = horizon_;
  }

  std::vector<std::string> paths_;
  client::SideTable outcomes_{"--outcomes"};
  std::string revisions_ = "latest";
  score::Layout layout_;
  score::ReportOptions options_;
  int bins_ = scoring::kReliabilityBinsDefault;
  std::optional<std::int64_t> window_;
  std::optional<std::int64_t> horizon_;
  bool json_ = false;
  bool perEvent_ = false;
  std::string htmlPath_;
};

const Subcommand<ScoreCommand> kScore("score", "Score a table of forecasts against their outcomes");

}  // namespace
}  // namespace lavex::cli
