#include "engine/continuous/envelope.h"

#include <algorithm>

namespace lavex::continuous {
namespace {

void addMember(const Response& member, double sign, std::span<const double> nodes,
               Envelope& envelope) {
  if (!member.isPresent()) return;
  std::vector<double> rows(member.categories * nodes.size());
  member.fillRows(nodes, rows);
  addStepLimits(rows, sign, envelope.lo, envelope.hi);
}

}  // namespace

Envelope::Envelope(const Grid& grid, std::vector<Response> members)
    : grid(grid), members(std::move(members)), lo(grid.count - 1), hi(grid.count - 1) {
  const std::vector<double> nodes = grid.nodes();
  // A yes/no question always steps most on its high side, so those can be summed in one go.
  std::vector<Line> rising;
  Link link = Link::probit;
  for (const Response& member : this->members) {
    if (member.isBinned()) {
      addMember(member, 1, nodes, *this);
    } else if (member.isPresent()) {
      link = member.link;
      rising.push_back(member.curve.slope > 0 ? member.curve.line() : -member.curve.line());
    }
  }
  std::vector<double> high(grid.count);
  std::vector<double> low(grid.count);
  addLogCurves(link, rising, nodes, high, low);
  for (std::size_t k = 0; k < lo.size(); ++k) {
    lo[k] += low[k + 1] - low[k];
    hi[k] += high[k + 1] - high[k];
  }
}

void addStepLimits(std::span<const double> rows, double sign, std::span<double> lo,
                   std::span<double> hi) {
  const std::size_t steps = lo.size();
  std::vector<double> least(steps);
  for (std::size_t k = 0; k < steps; ++k) least[k] = rows[k + 1] - rows[k];
  std::vector<double> most = least;
  for (std::size_t at = steps + 1; at < rows.size(); at += steps + 1) {
    for (std::size_t k = 0; k < steps; ++k) {
      const double step = rows[at + k + 1] - rows[at + k];
      least[k] = std::min(least[k], step);
      most[k] = std::max(most[k], step);
    }
  }
  for (std::size_t k = 0; k < steps; ++k) {
    lo[k] += sign * least[k];
    hi[k] += sign * most[k];
  }
}

std::shared_ptr<const Envelope> EnvelopeCache::reuse(const std::vector<Response>& members,
                                                     double step) {
  // Keeps rounding from piling up.
  constexpr int kRevisionsMax = 256;
  std::shared_ptr<const Envelope> last;
  {
    const std::scoped_lock lock(mutex_);
    last = last_;
  }
  if (!last || last->grid.step != step || last->members.size() != members.size()) return nullptr;
  std::vector<std::size_t> swapped;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i] != last->members[i]) swapped.push_back(i);
  }
  if (swapped.empty()) return last;
  if (swapped.size() > 2 + members.size() / 8 || last->revisions > kRevisionsMax) return nullptr;
  Envelope revised = *last;
  const std::vector<double> nodes = revised.grid.nodes();
  for (const std::size_t i : swapped) {
    addMember(revised.members[i], -1, nodes, revised);
    addMember(members[i], 1, nodes, revised);
    revised.members[i] = members[i];
    ++revised.revisions;
  }
  return keep(std::move(revised));
}

std::shared_ptr<const Envelope> EnvelopeCache::covering(const std::vector<Response>& members,
                                                        const Grid& grid) {
  auto envelope = reuse(members, grid.step);
  if (envelope && envelope->grid.contains(grid)) return envelope;
  // Some room to spare, so that the next drags fit too.
  const std::size_t spare = grid.count / 24 + 1;
  return keep(Envelope(
      {grid.step, grid.first - static_cast<std::int64_t>(spare), grid.count + 2 * spare}, members));
}

std::shared_ptr<const Envelope> EnvelopeCache::keep(Envelope envelope) {
  auto shared = std::make_shared<const Envelope>(std::move(envelope));
  const std::scoped_lock lock(mutex_);
  last_ = shared;
  return shared;
}

}  // namespace lavex::continuous
