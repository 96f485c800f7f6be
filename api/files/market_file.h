#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/table.h"

namespace lavex::files {

inline constexpr std::size_t kMarketFileBytesMax = std::size_t{16} << 20;

// What a market file says. docs/creators/market-files.md describes the format.
struct MarketFile {
  // The body of POST /v1/markets, as far as the file gives it. A row that names a Manifold market
  // has only its loadings, its weight and `manifold`: {market, answer}.
  std::string json;
  // The line of each indicator.
  std::vector<std::size_t> lines;
  std::vector<std::string> ignoredColumns;
  // Whether it gives the scenarios' weights. They are equal otherwise.
  bool hasWeights = false;
};

MarketFile parseMarketFile(std::string_view bytes, TableOptions options = {});

// The answer of POST /v1/market-files, for a market file or for lines without a header: each a
// title, and perhaps after a separator its probability, or else 50%.
std::string readMarketFile(std::string_view bytes);

}  // namespace lavex::files
