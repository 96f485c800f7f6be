#include "api/files/market_settings.h"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "api/files/text.h"
#include "engine/model/limits.h"

namespace lavex::files {
namespace {

using nlohmann::json;

// One row above the header: a name, then its values.
class Setting {
 public:
  explicit Setting(std::vector<Cell> cells) : cells_(std::move(cells)) {}

  Cell next() {
    Cell absent = cells_[0];
    absent.raw = {};
    return ++taken_ < cells_.size() ? cells_[taken_] : absent;
  }
  std::string name() {
    const Cell cell = next();
    if (cell.empty()) cell.refuse("");
    return cell.text();
  }
  void requireAllTaken() {
    while (taken_ + 1 < cells_.size()) {
      const Cell cell = next();
      if (!cell.empty()) cell.refuse("is one value too many; put quotes around text with commas");
    }
  }

 private:
  std::vector<Cell> cells_;
  std::size_t taken_ = 0;
};

void readRegion(Setting& setting, json& market) {
  json range = {{"name", setting.name()}};
  for (const char* end : {"from", "to"}) {
    if (const Cell cell = setting.next(); !cell.empty()) range[end] = cell.number();
  }
  market["regions"].push_back(range);
}

void readTotal(Setting& setting, json& market) {
  market["total"]["name"] = setting.name();
  if (const Cell cell = setting.next(); !cell.empty())
    market["total"]["threshold"] = cell.integer();
}

void readScenario(Setting& setting, json& market) {
  const std::string name = setting.name();
  market["latent"]["classes"].push_back({{"name", name}, {"weight", setting.next().probability()}});
}

void readFactor(Setting& setting, json& market) {
  json factor = {{"name", setting.name()}};
  for (const char* end : {"lowLabel", "highLabel"}) {
    if (const Cell cell = setting.next(); !cell.empty()) factor[end] = cell.text();
  }
  for (const char* scale : {"mean", "sd"}) {
    if (const Cell cell = setting.next(); !cell.empty()) factor[scale] = cell.number();
  }
  if (const Cell cell = setting.next(); !cell.empty()) factor["unit"] = cell.text();
  market["latent"]["factors"].push_back(factor);
}

// The API lists the correlations of the factors 0 and 1, 0 and 2, and 1 and 2.
void readCorrelation(Setting& setting, json& market) {
  const json factors =
      market["latent"].is_null() ? json() : market["latent"].value("factors", json());
  std::array<std::size_t, 2> pair{};
  for (std::size_t& index : pair) {
    const Cell name = setting.next();
    const auto isNamed = [&](const json& factor) {
      return labelKey(factor.value("name", "")) == labelKey(name.raw);
    };
    index = std::find_if(factors.begin(), factors.end(), isNamed) - factors.begin();
    if (index >= std::min(factors.size(), kFactorsMax)) name.refuse("has no #factor row above it");
    if (&index == &pair[1] && pair[0] == index) name.refuse("is named twice");
  }
  market["latent"]["correlations"][pair[0] + pair[1] - 1] = setting.next().number();
}

using SettingReader = std::function<void(Setting&, json&)>;

std::string keyOf(const Cell& cell) { return labelKey(cell.raw); }

template <auto kRead>
SettingReader into(const char* pointer) {
  return [=](Setting& setting, json& market) {
    market[json::json_pointer(pointer)] = std::invoke(kRead, setting.next());
  };
}

const std::map<std::string, SettingReader>& settingReaders() {
  static const std::map<std::string, SettingReader> readers{
      {"title", into<&Cell::text>("/title")},
      {"description", into<&Cell::prose>("/description")},
      {"liquidity", into<&Cell::number>("/liquidity")},
      {"subsidy", into<&Cell::number>("/subsidy")},
      {"latent", into<&Cell::text>("/latent/name")},
      {"lowlabel", into<&Cell::text>("/latent/lowLabel")},
      {"highlabel", into<&Cell::text>("/latent/highLabel")},
      {"unit", into<&Cell::text>("/latent/unit")},
      {"mean", into<&Cell::number>("/latent/mean")},
      {"sd", into<&Cell::number>("/latent/sd")},
      {"link", into<keyOf>("/latent/link")},
      {"range", readRegion},
      {"total", readTotal},
      {"scenario", readScenario},
      {"factor", readFactor},
      {"correlation", readCorrelation},
  };
  return readers;
}

}  // namespace

json readMarketSettings(const Table& table) {
  json market = json::object();
  for (const std::vector<Cell>& row : table.preamble()) {
    // Rows without the sign are titles and notes, and "# " starts a remark.
    if (!row[0].raw.starts_with('#') || row[0].raw.starts_with("# ")) continue;
    const auto reader = settingReaders().find(nameKey(row[0].raw));
    if (reader == settingReaders().end()) {
      Cell{row[0].raw, row[0].line, "the setting"}.refuse(
          "is unknown; a setting is like #link,logit and a remark starts with \"# \"");
    }
    Setting setting(row);
    reader->second(setting, market);
    setting.requireAllTaken();
  }
  return market;
}

}  // namespace lavex::files
