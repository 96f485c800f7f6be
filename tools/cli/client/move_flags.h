#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "api/files/table.h"
#include "tools/cli/client/flags.h"

namespace lavex::client {

// The flags of `lavex bet` that say what the bet claims.
class MoveFlags {
 public:
  cli::Flags flags();

  // The API's move on this market. Refuses flags that make no move, or more than one.
  nlohmann::json moveOn(const nlohmann::json& market) const;

 private:
  nlohmann::json drag(const nlohmann::json& latent) const;
  nlohmann::json onQuestion(const nlohmann::json& indicator) const;
  nlohmann::json purchase(const nlohmann::json& indicator) const;
  nlohmann::json onWeights(const nlohmann::json& latent) const;
  nlohmann::json proposal(const nlohmann::json& market) const;
  nlohmann::json fromFile(const nlohmann::json& market) const;

  std::optional<double> mean_;
  std::optional<double> sd_;
  std::string factor_;
  bool hold_ = false;
  std::string question_;
  std::string buy_;
  std::string from_;
  std::string to_;
  std::optional<double> amount_;
  std::string probability_;
  std::string median_;
  std::string low_;
  std::string high_;
  bool only_ = false;
  std::string weights_;
  std::string scenario_;
  std::string weight_;
  std::string split_;
  std::string state_;
  std::string move_;
  files::TableOptions table_;
};

}  // namespace lavex::client
