#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace lavex::bench {

// A measured figure, beside its baseline from the same run.
struct Figure {
  std::string name;
  double value = 0;
  // Of both `value` and `baseline`. Times are in "s", which is printed as ms, µs or ns.
  std::string unit = "s";
  std::string baselineName;
  std::optional<double> baseline;
  // The ratio shown is value ÷ baseline. With `speedup` it is baseline ÷ value.
  bool speedup = false;
  // The goal for that ratio or, without a baseline, for the value.
  std::optional<double> atLeast;
  std::optional<double> atMost;
};

class Report {
 public:
  virtual ~Report() = default;

  virtual void add(const Figure& figure) = 0;
  // A row that cannot be measured here, as in skip("likelihood", "Rscript is absent").
  virtual void skip(const std::string& name, const std::string& reason) = 0;
  // Whether to use tiny sizes, only to show that the suite works.
  virtual bool quick() const = 0;

  // The median time of one call, over several batches of calls.
  double secondsPerCall(const std::function<void()>& work) const;
};

// The time of a single call.
double secondsOf(const std::function<void()>& work);

// Keeps the compiler from dropping the work behind an unused result.
template <class Value>
void keep(const Value& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

// Adds a suite to `lavex-bench`:
//
//   const Suite kQuoteSuite("quotes", "The cost of each kind of quote", measureQuotes);
struct Suite {
  Suite(const std::string& name, std::string summary, std::function<void(Report&)> run);

  static std::map<std::string, const Suite*>& all();

  std::string summary;
  std::function<void(Report&)> run;
};

}  // namespace lavex::bench
