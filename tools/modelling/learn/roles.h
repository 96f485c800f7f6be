#pragma once

#include <string>
#include <vector>

#include "tools/modelling/learn/features.h"

namespace lavex::learn {

// The columns as the user names them. Each entry of a list may name several, as "a,b".
struct RoleNames {
  std::string outcome;
  std::string yes;
  std::string order;
  std::string baseline;
  std::string event;
  std::string question;
  std::string group;
  // If empty, all but the outcome, the order and the event.
  std::vector<std::string> features;
  std::vector<std::string> ignored;
  std::vector<std::string> kept;
  std::vector<std::string> categories;
  std::vector<std::string> products;
  std::vector<std::string> ratios;
  std::vector<std::string> trails;
};

// What each column is for, by its name in the table's header.
struct Roles {
  Layout layout;
  std::string outcome;
  std::string baseline;
  std::string event;
  std::string question;
  std::vector<std::string> features;
  std::vector<std::string> kept;
  // Products and ratios.
  std::vector<Feature> combinations;
  std::vector<Trail> trails;
};

Roles assignRoles(const files::Table& table, const RoleNames& names);

}  // namespace lavex::learn
