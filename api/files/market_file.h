#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/table.h"
#include "engine/exchange/commands.h"

namespace lavex::files {

inline constexpr std::size_t kMarketFileBytesMax = std::size_t{16} << 20;

// Where an indicator comes from.
struct RowSource {
  std::size_t line = 0;
  // If the row names a Manifold market, its indicator has only loadings and a weight.
  std::string manifoldMarket;
  std::string manifoldAnswer;
};

// What a market file says. docs/creators/market-files.md describes the format.
struct MarketFile {
  // The title, the funding and the loadings stay empty where the file gives none.
  CreateMarket market;
  // One for each indicator.
  std::vector<RowSource> rows;
  std::vector<std::string> ignoredColumns;
  std::vector<std::string> notes;
  // Whether it gives the scenarios' weights. They are equal otherwise.
  bool hasWeights = false;
};

// Probabilities are kept `clip` away from 0 and 1, with a note.
MarketFile parseMarketFile(std::string_view bytes, TableOptions options = {}, double clip = 0);

// A market file that names no Manifold market, or lines without a header: each a title, and perhaps
// after a separator its probability, or else 50%.
MarketFile parseUpload(std::string_view bytes);

}  // namespace lavex::files
