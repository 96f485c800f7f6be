#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/cli/client/table_flags.h"
#include "tools/cli/command.h"
#include "tools/cli/learn/outputs.h"
#include "tools/cli/learn/summaries.h"
#include "tools/modelling/learn/belief.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

class PredictCommand {
 public:
  Flags flags() {
    return client::withColumnFlags(
        {{"MODEL", &modelPath_, "A model that `lavex learn` saved", true},
         {"FILE", &path_, "A table with a row for each new event, or - for standard input", true},
         {"--output", &output_, "Write a market file, or - for standard output", false, "", "FILE"},
         {"--explain", &explains_, "Say how far each feature moves each forecast"},
         {"--json", &json_, "Print JSON"}},
        table_);
  }

  void run() {
    if (output_ != "-") checkOutput("--output", output_, {modelPath_, path_});
    const learn::Model model = learn::loadModel(modelPath_);
    for (const learn::ColumnSpec& column : model.layout.columns)
      table_.columns.push_back(column.name);
    const std::string bytes = files::readBytes(path_);
    files::Table table(bytes, tableWith(false));
    learn::Belief belief = learn::beliefOf(model, table, explains_);
    addTitles(model, files::Table(bytes, tableWith(true)), belief, table.notes());
    const std::vector<std::string> notes = table.notes().sentences();
    client::printNotes(notes);

    if (output_ == "-") return fmt::print("{}", learn::marketFileOf(belief));
    if (!output_.empty()) files::writeBytes(output_, learn::marketFileOf(belief));
    if (json_) return fmt::print("{}\n", learn::beliefJson(model, belief, notes));
    print(model, belief);
  }

 private:
  // --column uses up the columns that it is made from, and the model may need those of a title. So
  // the table is read once for the titles and once for the rest.
  files::TableOptions tableWith(bool forTitles) const {
    files::TableOptions options = table_;
    const auto isTitle = [](const std::string& definition) {
      return files::nameKey(definition.substr(0, definition.find('='))) == "title";
    };
    if (std::ranges::any_of(options.derived, isTitle))
      std::erase_if(options.derived,
                    [&](const std::string& own) { return isTitle(own) != forTitles; });
    return options;
  }

  void addTitles(const learn::Model& model, const files::Table& table, learn::Belief& belief,
                 files::Notes& notes) const {
    std::optional<std::size_t> column = table.find({"title", "question"});
    if (!column && model.loadings && !model.loadings->question.empty())
      column = table.find({model.loadings->question});
    if (!column && !output_.empty()) {
      notes.add(
          "there is no title column, so the lines stand in; give one like --column \"title=Will "
          "{home} beat {away}?\"");
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
      std::string& title = belief.rows[row].title;
      if (column) title = table.cell(row, *column).text();
      if (title.empty()) title = fmt::format("Line {}", table.line(row));
    }
  }

  static std::string reasonsText(const learn::Model& model, const learn::Explanation& explanation) {
    constexpr std::size_t kReasonsMax = 4;
    std::vector<std::size_t> order(explanation.values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t at) { return -std::abs(explanation.values[at]); });
    std::string text = fmt::format("base {:+.2f}", explanation.base);
    double rest = explanation.calibration;
    for (std::size_t rank = 0; const std::size_t at : order) {
      if (rank++ < kReasonsMax) {
        text += fmt::format(", {} {:+.2f}", model.features[at].name, explanation.values[at]);
      } else {
        rest += explanation.values[at];
      }
    }
    return std::abs(rest) < 0.005 ? text : fmt::format("{}, the rest {:+.2f}", text, rest);
  }

  void print(const learn::Model& model, const learn::Belief& belief) const {
    const bool hasLoadings = belief.rows.front().loading.has_value();
    terminal::Rows rows{{"title", "probability"}};
    if (hasLoadings) rows[0].emplace_back("loading");
    if (explains_) rows[0].emplace_back("in log-odds");
    for (const learn::RowForecast& row : belief.rows) {
      rows.push_back({row.title, terminal::percent(row.probability)});
      if (row.loading) rows.back().push_back(fmt::format("{:.3f}", *row.loading));
      if (row.explanation) rows.back().push_back(reasonsText(model, *row.explanation));
    }
    terminal::printTable(rows, hasLoadings ? "lrrl" : "lrl");
    if (output_.empty())
      return fmt::print("\n--output FILE writes it for `lavex bot` or `lavex market create`.\n");
    fmt::print(
        "\nTrade it with `lavex bot {0} MARKET`, or open it with `lavex market create {0}`.\n",
        output_);
  }

  std::string modelPath_;
  std::string path_;
  std::string output_;
  files::TableOptions table_;
  bool explains_ = false;
  bool json_ = false;
};

const Subcommand<PredictCommand> kPredict("predict", kPredictSummary);

}  // namespace
}  // namespace lavex::cli
