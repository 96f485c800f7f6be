// Any bytes are either read as a market file, or refused.
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>

#include "api/files/market_file.h"
#include "api/files/outcome_file.h"
#include "engine/core/refusal.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lavex;
  static const auto kMarket = nlohmann::json::parse(R"({"id": "9", "indicators": [
    {"questionId": "1", "title": "a", "status": "open", "answers": {"kind": "yesNo"}},
    {"questionId": "2", "title": "b", "status": "final", "outcome": 3,
     "answers": {"kind": "numeric", "min": 1, "max": 9, "bins": 4, "scale": "log"}},
    {"questionId": "3", "title": "c", "status": "closed",
     "answers": {"kind": "date", "min": 0, "max": 2e12, "bins": 4, "scale": "linear"}},
    {"questionId": "4", "title": "d", "status": "open",
     "answers": {"kind": "ordered", "levels": ["low", "middle", "high"]}}]})");
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const auto isRead = [](const auto& read) {
    try {
      return read().is_object();
    } catch (const Refusal&) {
      return false;
    }
  };
  isRead([&] { return nlohmann::json::parse(files::readMarketFile(bytes)); });
  isRead([&] { return files::OutcomeFile(bytes, {}).resolutionsFor(kMarket); });
  return 0;
}
