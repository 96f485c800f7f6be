#include "engine/families/scenario/bounds/search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>

#include "engine/core/checkpoint.h"
#include "engine/families/scenario/bounds/cover.h"
#include "engine/families/scenario/bounds/edge.h"

namespace lavex::scenarios {
namespace {

constexpr double kUnproven = std::numeric_limits<double>::infinity();
constexpr double kGapAbsolute = 1e-12;
constexpr int kCoverRoundsMax = 60;
constexpr double kCoverProgressMin = 0.004;
// What else costs time, in table entries.
constexpr double kQuestionWork = 40;
constexpr double kScenarioPairWork = 250;

struct TermBound {
  double proven = kUnproven;
  Outcome witness;
};

// The answer that makes scenario j lose most and, among equals, most likely against the others.
Category isolatingAnswer(const Ratio& ratio, std::size_t question, std::size_t j) {
  const std::size_t count = ratio.bottom.size();
  double best = -kUnproven;
  Category answer = kLeftOut;
  for (int category = 0, end = ratio.bottom.categories(question); category < end; ++category) {
    const double* logs = ratio.bottom.row(question, category);
    double termBound = logs[j] * count;
    for (std::size_t k = 0; k < count; ++k) termBound -= logs[k];
    const double value = ratio.top.row(question, category)[j] - logs[j] + 1e-6 * termBound;
    if (value > best) {
      best = value;
      answer = static_cast<Category>(category);
    }
  }
  return answer;
}

// A ratio of sums is at most the largest ratio of their terms.
TermBound termByTerm(const Ratio& ratio) {
  const std::size_t count = ratio.top.size();
  TermBound termBound{kUnproven, Outcome(ratio.questions(), kLeftOut)};
  if (ratio.bottom.isConstant()) return {ratio.value(termBound.witness), termBound.witness};
  if (count > ratio.bottom.size()) return termBound;

  PerScenario excess{};
  for (std::size_t j = 0; j < count; ++j) {
    excess[j] = ratio.top.logWeights[j] - ratio.bottom.logWeights[j];
  }
  bool changed = count != ratio.bottom.size();
  for (std::size_t i = 0; i < ratio.questions(); ++i) {
    if (!ratio.changes(i)) continue;
    changed = true;
    PerScenario most{};
    for (int category = 0, end = ratio.bottom.categories(i); category < end; ++category) {
      const double* top = ratio.top.row(i, category);
      const double* bottom = ratio.bottom.row(i, category);
      for (std::size_t j = 0; j < count; ++j) most[j] = std::max(most[j], top[j] - bottom[j]);
    }
    for (std::size_t j = 0; j < count; ++j) excess[j] += most[j];
  }
  const std::size_t worst =
      std::max_element(excess.begin(), excess.begin() + count) - excess.begin();
  for (std::size_t i = 0; i < ratio.questions(); ++i) {
    termBound.witness[i] = isolatingAnswer(ratio, i, worst);
  }
  // With two scenarios and the same tables, the ratio is monotone in their likelihood ratio.
  const bool reached = count == 2 && !changed;
  termBound.proven = reached ? ratio.value(termBound.witness) : ratio.scale * excess[worst];
  return termBound;
}

double entriesOf(const ClassMixture& classes) {
  double entries = 0;
  for (const std::span<const double> table : classes.tables) entries += table.size();
  return entries;
}

// How far a question's answer can shift the odds between two scenarios.
double swayOf(const ClassMixture& classes, std::size_t question) {
  double sway = 0;
  for (int category = 0; category < classes.categories(question); ++category) {
    const double* logs = classes.row(question, category);
    const auto [least, most] = std::minmax_element(logs, logs + classes.size());
    sway = std::max(sway, *most - *least);
  }
  return sway;
}

struct Node {
  std::vector<Ratio> ratios;
  std::vector<TermBound> bounds;
  double proven = kUnproven;
};

// Changed questions come first, and then those that both ratios hold, since their bounds are the
// ones taken separately.
std::optional<std::size_t> pivotOf(const Node& node) {
  std::optional<std::size_t> pivot;
  std::tuple<bool, int, double> best;
  for (std::size_t i = 0; i < node.ratios[0].questions(); ++i) {
    std::tuple<bool, int, double> rank{};
    auto& [changes, holders, sway] = rank;
    for (const Ratio& ratio : node.ratios) {
      changes = changes || ratio.changes(i);
      holders += ratio.categories(i) > 0 ? 1 : 0;
      sway += swayOf(ratio.bottom, i);
    }
    if (rank > best) {
      best = rank;
      pivot = i;
    }
  }
  return pivot;
}

// The first ratio's worst case, completed by the last one's.
Outcome jointWitness(const Node& node) {
  Outcome outcome = node.bounds.front().witness;
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    if (outcome[i] == kLeftOut) outcome[i] = node.bounds.back().witness[i];
  }
  return outcome;
}

// Branch and bound. Whatever is left unexplored counts with its proven bound.
class Search {
 public:
  explicit Search(Effort effort) : work_(effort.work), gap_(effort.gap) {}

  Bracket run(std::vector<Ratio> ratios) {
    const double proven = explore(open(std::move(ratios)));
    return {found_, proven};
  }

 private:
  bool isSettled(double proven) const { return Bracket{found_, proven}.isWithin(gap_); }

  void review(Node& node) {
    const Outcome outcome = jointWitness(node);
    double separate = 0;
    double value = 0;
    for (std::size_t index = 0; index < node.ratios.size(); ++index) {
      separate += node.bounds[index].proven;
      value += node.ratios[index].value(outcome);
    }
    node.proven = std::min(node.proven, separate);
    found_ = std::max(found_, value);
  }

  void spend(double work) {
    work_ -= work;
    checkpoint(static_cast<std::size_t>(work));
  }

  Node open(std::vector<Ratio> ratios) {
    Node node{std::move(ratios), {}};
    for (const Ratio& ratio : node.ratios) {
      node.bounds.push_back(termByTerm(ratio));
      spend(4 * entriesOf(ratio.bottom) + kQuestionWork * ratio.questions());
    }
    review(node);
    if (node.ratios.size() == 2 && !isSettled(node.proven)) {
      const ClassMixture& bottom = node.ratios[1].bottom;
      node.proven = std::min(node.proven, edgeBound(node.ratios[0], node.ratios[1]));
      spend(bottom.size() * (entriesOf(bottom) + kScenarioPairWork * bottom.size()));
    }
    return node;
  }

  void cover(Node& node, std::size_t index) {
    const Ratio& ratio = node.ratios[index];
    TermBound& termBound = node.bounds[index];
    double reached = ratio.value(termBound.witness);
    const auto isDone = [&] {
      return work_ <= 0 || isSettled(node.proven) ||
             Bracket{reached, termBound.proven}.isWithin(gap_ / 4);
    };
    if (isDone()) return;
    const ClassMixture& top = ratio.top;
    const ClassMixture& bottom = ratio.bottom;
    Cover cover(top, bottom, termBound.proven / ratio.scale);
    const double roundWork =
        top.size() * (3 * entriesOf(bottom) + kQuestionWork * ratio.questions() +
                      kScenarioPairWork * bottom.size());
    double last = kUnproven;
    for (int round = 0, stalled = 0; round < kCoverRoundsMax && stalled < 2 && !isDone(); ++round) {
      spend(roundWork);
      const double proven = ratio.scale * cover.improve();
      stalled = std::abs(last - proven) > kCoverProgressMin * std::abs(proven) ? 0 : stalled + 1;
      last = proven;
      termBound.proven = std::min(termBound.proven, proven);
      Outcome witness = cover.witness();
      if (const double value = ratio.value(witness); value > reached) {
        reached = value;
        termBound.witness = std::move(witness);
      }
      review(node);
    }
  }

  // Loosest first. Empty if the work runs out.
  std::vector<Node> childrenOf(const Node& node, std::size_t pivot) {
    const int categories =
        std::max(node.ratios.front().categories(pivot), node.ratios.back().categories(pivot));
    std::vector<Node> children;
    for (int category = 0; category < categories; ++category) {
      if (work_ <= 0) return {};
      std::vector<Ratio> ratios = node.ratios;
      for (Ratio& ratio : ratios) ratio.fix(pivot, category);
      children.push_back(open(std::move(ratios)));
    }
    std::ranges::sort(children, std::greater(), &Node::proven);
    return children;
  }

  double explore(Node node) {
    for (std::size_t index = 0; index < node.ratios.size(); ++index) cover(node, index);
    if (isSettled(node.proven) || work_ <= 0) return node.proven;
    const std::optional<std::size_t> pivot = pivotOf(node);
    std::vector<Node> children = pivot ? childrenOf(node, *pivot) : std::vector<Node>();
    if (children.empty()) return node.proven;

    double proven = -kUnproven;
    for (auto child = children.begin(); child != children.end(); ++child) {
      // The loosest bound decides, so those that still matter share the work that is left.
      const auto rivals = std::count_if(child, children.end(), [&](const Node& other) {
        return other.proven > proven && !isSettled(other.proven);
      });
      if (rivals == 0) return std::min(node.proven, std::max(proven, child->proven));
      const double saved = std::max(0.0, work_) * (rivals - 1) / rivals;
      work_ -= saved;
      proven = std::max(proven, explore(std::move(*child)));
      work_ += saved;
    }
    return std::min(node.proven, proven);
  }

  double work_;
  double gap_;
  double found_ = -kUnproven;
};

}  // namespace

bool Bracket::isWithin(double gap) const {
  return proven <= found + gap * std::abs(found) + kGapAbsolute;
}

Bracket bracketWorstCase(std::vector<Ratio> ratios, Effort effort) {
  return Search(effort).run(std::move(ratios));
}

}  // namespace lavex::scenarios
