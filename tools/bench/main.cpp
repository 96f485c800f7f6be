#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tools/bench/bench.h"

namespace lavex::bench {
namespace {

// Three significant digits, without an exponent where people would not write one.
std::string roughly(double value) {
  return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string withUnit(double value, const std::string& unit) {
  if (unit != "s") return roughly(value) + " " + unit;
  for (const char* prefix : {"", "m", "µ"}) {
    if (value >= 1) return fmt::format("{} {}s", roughly(value), prefix);
    value *= 1000;
  }
  return roughly(value) + " ns";
}

// What the figure's goal applies to.
double judgedValue(const Figure& figure) {
  if (!figure.baseline) return figure.value;
  return figure.speedup ? *figure.baseline / figure.value : figure.value / *figure.baseline;
}

bool meetsGoal(const Figure& figure) {
  const double judged = judgedValue(figure);
  return judged >= figure.atLeast.value_or(judged) && judged <= figure.atMost.value_or(judged);
}

std::string figureLine(const Figure& figure) {
  std::string line =
      fmt::format("  {:<58} {:>12}", figure.name, withUnit(figure.value, figure.unit));
  if (figure.baseline) {
    line += fmt::format("  {}×{} {} ({})", roughly(judgedValue(figure)),
                        figure.speedup ? " the speed of" : "", figure.baselineName,
                        withUnit(*figure.baseline, figure.unit));
  }
  if (figure.atLeast) line += fmt::format("; goal ≥ {}", *figure.atLeast);
  if (figure.atMost) line += fmt::format("; goal ≤ {}", *figure.atMost);
  return meetsGoal(figure) ? line : line + ": MISSED";
}

class Bench : public Report {
 public:
  void addFlagsTo(CLI::App& app) {
    app.add_option("SUITE", names_, "The suites to run; all of them by default");
    app.add_flag("--list", list_, "List the suites");
    app.add_flag("--quick", quick_, "Use tiny sizes, only to see that the suites work");
    app.add_flag("--json", json_, "Print JSON");
  }

  void run() {
    const auto& suites = Suite::all();
    for (const std::string& name : names_) {
      if (!suites.contains(name)) {
        throw std::runtime_error(fmt::format("there is no suite \"{}\"; see --list", name));
      }
    }
    for (const auto& [name, suite] : suites) {
      if (!names_.empty() && std::ranges::find(names_, name) == names_.end()) continue;
      suite_ = name;
      if (!json_) fmt::print("{}: {}\n", name, suite->summary);
      if (list_) {
        rows_.push_back({{"suite", name}, {"summary", suite->summary}});
      } else {
        suite->run(*this);
      }
    }
    if (json_) fmt::print("{}\n", rows_.dump(2));
  }

  void add(const Figure& figure) override {
    nlohmann::json row = {{"name", figure.name}, {"value", figure.value}, {"unit", figure.unit}};
    if (figure.baseline) {
      row["baseline"] = {{"name", figure.baselineName}, {"value", *figure.baseline}};
      row["ratio"] = judgedValue(figure);
    }
    if (figure.atLeast) row["atLeast"] = *figure.atLeast;
    if (figure.atMost) row["atMost"] = *figure.atMost;
    if (figure.atLeast || figure.atMost) row["met"] = meetsGoal(figure);
    emit(std::move(row), figureLine(figure));
  }

  void skip(const std::string& name, const std::string& reason) override {
    emit({{"name", name}, {"skipped", reason}}, fmt::format("  {:<58} skipped: {}", name, reason));
  }

  bool quick() const override { return quick_; }

 private:
  void emit(nlohmann::json row, const std::string& line) {
    row["suite"] = suite_;
    rows_.push_back(std::move(row));
    if (!json_) fmt::print("{}\n", line);
    std::fflush(stdout);
  }

  std::vector<std::string> names_;
  bool list_ = false;
  bool quick_ = false;
  bool json_ = false;
  std::string suite_;
  nlohmann::json rows_ = nlohmann::json::array();
};

}  // namespace
}  // namespace lavex::bench

int main(int argc, char** argv) {
  try {
    CLI::App app("Measures Lavex, each figure beside its baseline.", "lavex-bench");
    lavex::bench::Bench bench;
    bench.addFlagsTo(app);
    CLI11_PARSE(app, argc, argv);
    bench.run();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "lavex-bench: " << error.what() << '\n';
    return 1;
  }
}
