#include "api/files/market_settings.h"

#include <algorithm>

#include "api/files/text.h"
#include "engine/model/limits.h"

namespace lavex::files {
namespace {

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
  std::optional<double> optionalNumber() {
    const Cell cell = next();
    return cell.empty() ? std::nullopt : std::optional(cell.number());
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

void readFactor(Setting& setting, MarketSettings& into) {
  LatentLabels& labels = into.factorLabels.emplace_back();
  labels.name = setting.name();
  labels.low = setting.next().text();
  labels.high = setting.next().text();
  into.factors.factors.push_back(
      {setting.optionalNumber().value_or(0), setting.optionalNumber().value_or(1)});
  labels.unit = setting.next().text();
}

void readCorrelation(Setting& setting, MarketSettings& into) {
  const std::vector<LatentLabels>& factors = into.factorLabels;
  const auto indexOf = [&](const Cell& name) {
    const auto keyOf = [](const LatentLabels& labels) { return labelKey(labels.name); };
    const std::size_t index =
        std::ranges::find(factors, labelKey(name.raw), keyOf) - factors.begin();
    if (index >= std::min(factors.size(), kFactorsMax)) name.refuse("has no #factor row above it");
    return index;
  };
  const std::size_t first = indexOf(setting.next());
  const Cell second = setting.next();
  if (indexOf(second) == first) second.refuse("is named twice");
  // The pairs are in the order (0, 1), (0, 2), (1, 2).
  const std::size_t pair = first + indexOf(second) - 1;
  std::vector<double>& correlations = into.factors.correlations;
  correlations.resize(std::max(correlations.size(), pair + 1));
  correlations[pair] = setting.next().number();
}

Link linkIn(const Cell& cell) {
  const std::string key = labelKey(cell.raw);
  if (key != "probit" && key != "logit") cell.refuse("is not probit or logit");
  return key == "logit" ? Link::logit : Link::probit;
}

void readSetting(const Cell& name, Setting& setting, MarketSettings& into) {
  const std::string key = nameKey(name.raw);
  MarketText& text = into.market.text;
  const auto labels = [&]() -> LatentLabels& {
    into.labelRow = name;
    return into.labels;
  };
  const auto continuous = [&]() -> ContinuousTerms& {
    into.continuousRow = name;
    return into.continuous;
  };
  if (key == "title") {
    text.title = setting.next().text();
  } else if (key == "description") {
    text.description = setting.next().prose();
  } else if (key == "topic") {
    text.topics.push_back(setting.name());
  } else if (key == "liquidity") {
    into.market.liquidity = setting.next().number();
  } else if (key == "subsidy") {
    into.market.subsidy = Money::fromCredits(setting.next().number(), "#subsidy");
  } else if (key == "latent") {
    labels().name = setting.next().text();
  } else if (key == "lowlabel") {
    labels().low = setting.next().text();
  } else if (key == "highlabel") {
    labels().high = setting.next().text();
  } else if (key == "unit") {
    labels().unit = setting.next().text();
  } else if (key == "mean") {
    continuous().mean = setting.next().number();
  } else if (key == "sd") {
    continuous().sd = setting.next().number();
  } else if (key == "link") {
    continuous().link = linkIn(setting.next());
  } else if (key == "range") {
    text.ranges.push_back({setting.name(), setting.optionalNumber(), setting.optionalNumber()});
  } else if (key == "total") {
    text.totalName = setting.name();
    if (const Cell cell = setting.next(); !cell.empty()) text.totalTarget = cell.integer();
  } else if (key == "scenario") {
    into.scenarios.names.push_back(setting.name());
    into.scenarios.weights.push_back(setting.next().probability());
  } else if (key == "factor") {
    readFactor(setting, into);
  } else if (key == "correlation") {
    readCorrelation(setting, into);
  } else {
    name.refuse("is unknown; a setting is like #link,logit and a remark starts with \"# \"");
  }
}

}  // namespace

MarketSettings readMarketSettings(const Table& table) {
  MarketSettings settings;
  for (const std::vector<Cell>& row : table.preamble()) {
    // Rows without "#" are titles and notes, and "# " starts a remark.
    if (!row[0].raw.starts_with('#') || row[0].raw.starts_with("# ")) continue;
    Setting setting(row);
    readSetting({row[0].raw, row[0].line, "the setting"}, setting, settings);
    setting.requireAllTaken();
  }
  return settings;
}

}  // namespace lavex::files
