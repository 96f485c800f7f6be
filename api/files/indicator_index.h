#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "api/files/table.h"

namespace lavex::files {

// Finds the indicator that a file's row means, in a market as the API answers it.
class IndicatorIndex {
 public:
  // The market must outlive the index.
  explicit IndicatorIndex(const nlohmann::json& market);

  // `question` holds a question id or a title. Null if there is no such indicator.
  const nlohmann::json* find(const Cell& question, bool byId) const;
  // Refuses if there is none.
  const nlohmann::json& at(const Cell& question, bool byId) const;

 private:
  std::multimap<std::string, const nlohmann::json*> byId_;
  std::multimap<std::string, const nlohmann::json*> byTitle_;
};

}  // namespace lavex::files
