#include "api/files/market_writer.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/files/spelling.h"

namespace lavex::files {
namespace {

// Enough to tell 0.999999 from 1, and the ends of a narrow range far from 0.
constexpr int kDigitsWritten = 10;

std::string csvCell(std::string text) {
  // The reader trims the space that keeps a spreadsheet from running the text.
  if (text.find_first_of("=+-@") == 0 && !parseNumber(text, {.decimalPoint = true}).value) {
    text.insert(0, " ");
  } else if (text.find_first_of(",;|\"\t\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted(2 * text.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
  return quoted;
}

// Gains a column when a row first has a value for it.
class GrowingTable {
 public:
  explicit GrowingTable(int digits) : digits_(digits) {}

  void startRow() { rows_.emplace_back(); }

  void put(const std::string& column, const nlohmann::json& value) {
    std::vector<std::string>& header = rows_[0];
    const std::size_t at = std::ranges::find(header, column) - header.begin();
    if (at == header.size()) header.push_back(column);
    rows_.back().resize(header.size());
    rows_.back()[at] = value.is_string() ? value.get<std::string>()
                                         : fmt::format("{:.{}g}", value.get<double>(), digits_);
  }

  void putFields(const nlohmann::json& holder, std::initializer_list<const char*> fields,
                 const std::string& suffix = "") {
    for (const char* field : fields) {
      if (holder.contains(field)) put(field + suffix, holder[field]);
    }
  }

  TextRows finish() {
    for (auto& row : rows_) row.resize(rows_[0].size());
    return std::move(rows_);
  }

 private:
  int digits_;
  TextRows rows_{{}};
};

nlohmann::json latentList(const nlohmann::json& market, const char* list) {
  return market.value(nlohmann::json::json_pointer("/latent") / list, nlohmann::json::array());
}

}  // namespace

std::string csvOf(const TextRows& rows) {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row) text.append(csvCell(cell)).append(",");
    text.back() = '\n';
  }
  return text;
}

TextRows indicatorTable(const nlohmann::json& market, int digits) {
  const nlohmann::json scenarios = latentList(market, "classes");
  const nlohmann::json factors = latentList(market, "factors");
  GrowingTable table(digits);
  for (const nlohmann::json& indicator : market.at("indicators")) {
    table.startRow();
    table.putFields(indicator, {"title", "probability", "loading", "weight"});
    for (std::size_t d = 0; d < factors.size(); ++d) {
      table.put("loading on " + factors[d].value("name", ""), indicator.at("loadings").at(d));
    }
    if (indicator.contains("range")) table.putFields(indicator["range"], {"median", "low", "high"});
    for (std::size_t k = 0; k < scenarios.size(); ++k) {
      const std::string suffix = " if " + scenarios[k].value("name", "");
      if (indicator.contains("ranges")) {
        table.putFields(indicator["ranges"].at(k), {"median", "low", "high"}, suffix);
      } else {
        table.put("probability" + suffix, indicator.at("probabilities").at(k));
      }
    }
    if (indicator.contains("answers")) {
      table.putFields(indicator["answers"], {"kind", "min", "max", "bins", "scale"});
    }
  }
  return table.finish();
}

std::string writeMarketFile(const nlohmann::json& market) {
  TextRows settings;
  if (market.contains("title")) settings.push_back({"#title", market["title"]});
  if (const std::string link = market.value("/latent/link"_json_pointer, ""); !link.empty()) {
    settings.push_back({"#link", link});
  }
  for (const nlohmann::json& scenario : latentList(market, "classes")) {
    settings.push_back({"#scenario", scenario.at("name"),
                        fmt::format("{:.{}g}", scenario.value("weight", 0.0), kDigitsWritten)});
  }
  for (const nlohmann::json& factor : latentList(market, "factors")) {
    settings.push_back({"#factor", factor.at("name")});
  }
  return csvOf(settings) + csvOf(indicatorTable(market, kDigitsWritten));
}

}  // namespace lavex::files
