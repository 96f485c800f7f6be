#include "tools/modelling/learn/roles.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/files/labels.h"
#include "engine/core/refusal.h"

namespace lavex::learn {
namespace {

using Names = std::vector<std::string>;

bool has(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

class RoleAssigner {
 public:
  explicit RoleAssigner(const files::Table& table) : table_(table) {}

  Roles assign(const RoleNames& names) {
    roles_.layout.yes = names.yes;
    roles_.outcome = use(names.outcome, ColumnKind::outcome);
    if (roles_.outcome.empty()) refuseField("--outcome", "must name a column");
    roles_.baseline = use(names.baseline, ColumnKind::probability);
    roles_.event = use(names.event, ColumnKind::category);
    roles_.question = use(names.question, ColumnKind::category);
    if (roles_.event.empty() && !roles_.question.empty())
      refuseField("--question", "needs --event");
    for (const std::string& name : resolve(names.categories)) use(name, ColumnKind::category);
    roles_.kept = resolve(names.kept);
    chooseOrder(names.order);
    addTrails(names);
    for (const std::string& pair : names.products) combine(pair, FeatureKind::product);
    for (const std::string& pair : names.ratios) combine(pair, FeatureKind::ratio);
    chooseFeatures(resolve(names.features), resolve(names.ignored));
    return std::move(roles_);
  }

 private:
  Names resolve(const Names& lists) const {
    Names names;
    for (const std::string& list : lists) {
      for (const std::string& name : files::listed(list))
        names.push_back(table_.header()[table_.column(name)]);
    }
    return names;
  }

  const ColumnSpec* specOf(const std::string& name) const {
    const auto found = std::ranges::find(roles_.layout.columns, name, &ColumnSpec::name);
    return found == roles_.layout.columns.end() ? nullptr : &*found;
  }

  // Returns the column's name in the header. A probability or an outcome also serves as a number.
  std::string use(const std::string& given, ColumnKind kind) {
    if (given.empty()) return {};
    const std::string& name = table_.header()[table_.column(given)];
    const ColumnSpec* spec = specOf(name);
    if (spec == nullptr) {
      roles_.layout.columns.push_back({name, kind});
    } else if (spec->kind != kind &&
               (kind != ColumnKind::number || spec->kind == ColumnKind::category)) {
      files::refuseFile(
          fmt::format("the column {} is named for two uses that clash", files::inQuotes(name)));
    }
    return name;
  }

  void chooseOrder(const std::string& given) {
    const std::optional<std::size_t> column =
        given.empty() ? table_.find({"date"}) : table_.column(given);
    if (!column) return;
    roles_.layout.order = table_.header()[*column];
    roles_.layout.hasDates = kindOf(table_, *column) == ColumnKind::category;
  }

  void addTrails(const RoleNames& names) {
    if (names.trails.empty() && !names.group.empty()) refuseField("--group", "needs --trail");
    const Names groups = resolve({names.group});
    for (const std::string& group : groups) use(group, ColumnKind::category);
    const std::size_t sides = std::max<std::size_t>(groups.size(), 1);
    for (const std::string& list : names.trails) {
      Trail trail{groups, resolve({list})};
      for (const std::string& column : trail.columns) use(column, ColumnKind::number);
      if (trail.columns.size() == 1) {
        trail.isOpposed = sides == 2 && trail.columns[0] == roles_.outcome;
        trail.columns = Names(sides, trail.columns[0]);
      }
      if (trail.columns.size() != sides)
        refuseField("--trail", "must name one column, or one for each column of --group");
      roles_.trails.push_back(std::move(trail));
    }
  }

  void combine(const std::string& pair, FeatureKind kind) {
    const bool isProduct = kind == FeatureKind::product;
    const Names columns = resolve({pair});
    if (columns.size() != 2 || has(columns, roles_.outcome))
      refuseField(isProduct ? "--product" : "--ratio",
                  "must name two columns as a,b, and not the outcome");
    for (const std::string& column : columns) use(column, ColumnKind::number);
    roles_.combinations.push_back(
        {columns[0] + (isProduct ? " * " : " / ") + columns[1], kind, columns});
  }

  void chooseFeatures(const Names& wanted, const Names& ignored) {
    if (has(wanted, roles_.outcome)) refuseField("--features", "cannot hold the outcome");
    for (std::size_t column = 0; column < table_.header().size(); ++column) {
      const std::string& name = table_.header()[column];
      const bool isUsual = name != roles_.layout.order && name != roles_.event;
      const bool isWanted =
          has(roles_.kept, name) || (wanted.empty() ? isUsual : has(wanted, name));
      if (name.empty() || name == roles_.outcome || !isWanted || has(ignored, name)) continue;
      const ColumnSpec* spec = specOf(name);
      roles_.features.push_back(use(name, spec != nullptr ? spec->kind : kindOf(table_, column)));
    }
  }

  const files::Table& table_;
  Roles roles_;
};

}  // namespace

Roles assignRoles(const files::Table& table, const RoleNames& names) {
  return RoleAssigner(table).assign(names);
}

}  // namespace lavex::learn
