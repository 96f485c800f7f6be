#include <fmt/core.h>

#include <algorithm>

#include "api/files/labels.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/table_flags.h"
#include "tools/cli/command.h"
#include "tools/cli/learn/outputs.h"
#include "tools/cli/learn/summaries.h"
#include "tools/modelling/learn/report.h"
#include "tools/terminal/progress.h"

namespace lavex::cli {
namespace {

class LearnCommand {
 public:
  Flags flags() {
    learn::RoleNames& names = options_.names;
    return client::withTableFlags(
        {{"FILE", &path_, "A table with a row for each past event, or - for standard input", true},
         {"--outcome", &names.outcome, "What happened: yes or no, 1 or 0", true, "", "COLUMN"},
         {"--yes", &names.yes, "The outcome that counts as yes; every other is a no"},
         columnFlag("--order", &names.order,
                    "The dates or numbers that order the rows; by default `date`"),
         columnFlag("--baseline", &names.baseline, "Probabilities to beat"),
         columnFlag("--features", &names.features, "Learn from these alone, as a,b,c"),
         columnFlag("--ignore", &names.ignored, "Do not learn from these"),
         columnFlag("--keep", &names.kept,
                    "Learn from these even if they seem to leak or not to help"),
         columnFlag("--category", &names.categories, "Numbers that are only labels"),
         columnFlag("--product", &names.products, "Add the product of a,b; may be repeated"),
         columnFlag("--ratio", &names.ratios, "Add the ratio of a,b; may be repeated"),
         columnFlag("--trail", &names.trails,
                    "Add lags and trailing statistics of it; may be repeated"),
         columnFlag("--group", &names.group, "Trail within each of its values, or of home,away"),
         {"--lags", &lags_, "How many lags of each --trail"},
         {"--window", &windows_, "How many values the trailing statistics cover; by default 5,20"},
         columnFlag("--event", &names.event,
                    "What rows that resolve together share; adds loadings"),
         columnFlag("--question", &names.question, "What recurs in each --event, such as a state"),
         {"--test-share", &options_.testShare, "The latest part of the rows, to test on"},
         {"--test-from", &options_.testFrom, "Test on the rows from this value of --order on"},
         {"--models", &models_, "Some of logistic,forest,boosting,leafwise,network"},
         {"--trials", &trials_, "The settings to try for each model"},
         {"--folds", &folds_, "The stretches of the tuning part that each is tried on"},
         {"--sliding", &slidingRows_, "Fit to only this many of the latest rows", false, "",
          "ROWS"},
         {"--half-life", &options_.tuning.halfLife,
          "The age at which a row counts half, in days or the units of --order"},
         {.name = "--calibration",
          .target = &calibration_,
          .help = "How to calibrate; by default it is chosen on held-out rows",
          .choices = {learn::kCalibrationNames.begin(), learn::kCalibrationNames.end()}},
         {"--seed", &seed_, "The same seed gives the same model"},
         {"--output", &output_, "Save the model; by default over that of --against", false, "",
          "MODEL"},
         {"--against", &against_, "Save it only if it beats this one beyond chance", false, "",
          "MODEL"},
         {"--html", &htmlPath_, "Write a report with plots", false, "", "FILE"},
         {"--json", &json_, "Print JSON"}},
        table_);
  }

  void run() {
    applyFlags();
    terminal::ProgressBar bar("Learning");
    options_.progress = [&](double done) { bar.show(done); };
    files::Table table(files::readBytes(path_), table_);
    const learn::Learned learned = learn::learnFrom(table, options_);
    bar.clear();
    const std::vector<std::string> notes = table.notes().sentences();
    client::printNotes(notes);

    if (!htmlPath_.empty()) files::writeBytes(htmlPath_, learn::reportHtml(learned, notes));
    if (!output_.empty() && learned.isAdopted()) learn::saveModel(learned.model, output_);
    if (json_) return fmt::print("{}\n", learn::reportJson(learned, notes));
    print(learned);
  }

 private:
  void applyFlags() {
    requireBetween("--test-share", options_.testShare, 0.01, 0.9);
    requireBetween("--trials", trials_, 1, 200);
    requireBetween("--folds", folds_, 1, 20);
    requireBetween("--lags", lags_, 0, 100);
    requireBetween("--sliding", static_cast<double>(slidingRows_.value_or(20)), 20, 1e9);
    requireBetween("--half-life", options_.tuning.halfLife.value_or(1), 1e-6, 1e15);
    options_.lags = lags_;
    options_.tuning.trials = trials_;
    options_.tuning.folds = folds_;
    options_.tuning.slidingRows = slidingRows_;
    options_.tuning.seed = seed_;
    if (windows_.empty()) windows_ = {5, 20};
    for (const double window : windows_) {
      requireBetween("--window", window, 2, 10'000);
      options_.windows.push_back(static_cast<std::size_t>(window));
    }
    if (!calibration_.empty()) {
      options_.calibration = static_cast<learn::CalibrationMethod>(
          std::ranges::find(learn::kCalibrationNames, calibration_) -
          learn::kCalibrationNames.begin());
    }
    chooseFamilies();
    table_.columns = {options_.names.outcome};

    if (output_.empty()) output_ = against_;
    if (output_ == "-") refuseField("--output", "must name a file");
    checkOutput("--output", output_, {path_});
    checkOutput("--html", htmlPath_, {path_, output_, against_});
    if (!against_.empty()) options_.incumbent = learn::loadModel(against_);
  }

  void chooseFamilies() {
    std::vector<std::string> wanted = files::listed(models_);
    for (const learn::ModelFamily& family : learn::modelFamilies()) {
      if (std::erase(wanted, family.name) > 0 || models_.empty())
        options_.families.push_back(family);
    }
    if (!wanted.empty())
      refuseField("--models", "must list some of logistic,forest,boosting,leafwise,network");
  }

  void print(const learn::Learned& learned) const {
    for (const html::Section& section : learn::sectionsOf(learned, false)) {
      fmt::print("{}\n", section.title);
      terminal::printTable(section.rows, section.alignments);
      fmt::print("\n");
    }
    for (const std::string& finding : learn::findingsOf(learned))
      fmt::print("{}\n", oneLine(finding));
    if (output_.empty()) return fmt::print("--output FILE saves it for `lavex predict`.\n");
    if (!learned.isAdopted()) return fmt::print("Nothing was saved.\n");
    fmt::print("Saved version {}. Use it with `lavex predict {} FILE`.\n", learned.model.version,
               output_);
  }

  std::string path_;
  files::TableOptions table_;
  learn::LearningOptions options_;
  int lags_ = static_cast<int>(options_.lags);
  int trials_ = static_cast<int>(options_.tuning.trials);
  int folds_ = static_cast<int>(options_.tuning.folds);
  std::int64_t seed_ = static_cast<std::int64_t>(options_.tuning.seed);
  std::optional<std::int64_t> slidingRows_;
  std::vector<double> windows_;
  std::string models_;
  std::string calibration_;
  std::string output_;
  std::string against_;
  std::string htmlPath_;
  bool json_ = false;
};

const Subcommand<LearnCommand> kLearn("learn", kLearnSummary);

}  // namespace
}  // namespace lavex::cli
