#include "engine/families/continuous/bounds/envelope.h"

#include <algorithm>

#include "engine/families/continuous/bounds/row_limits.h"

namespace lavex::continuous {
namespace {

void addMember(const Response& member, double sign, Envelope& envelope) {
  if (!member.isPresent()) return;
  if (isSampled(member, envelope.grid.step) || !envelope.tables->keeps(member)) {
    return addStepLimits(member, envelope.grid, sign, envelope.lo, envelope.hi);
  }
  const RowCache::Table rows = envelope.tables->rows(member, member.categories);
  addStepLimits(Rows::of(*rows, envelope.grid.count), sign, envelope.lo, envelope.hi);
}

}  // namespace

bool RowCache::keeps(const Response& response) const {
  constexpr std::size_t kValuesMax = 64'000;
  return response.isPresent() && response.categories * nodes_.size() <= kValuesMax;
}

RowCache::Table RowCache::rows(const Response& response, int categories) {
  const auto compute = [&] {
    std::vector<double> table(categories * nodes_.size());
    response.fillRows(nodes_, table);
    return table;
  };
  return keeps(response) ? rows_.get(response, compute)
                         : std::make_shared<const std::vector<double>>(compute());
}

RowCache::Table RowCache::logDensity(const Integrand& integrand) {
  return densities_.get(integrand, [&] { return integrand.logDensity(nodes_); });
}

Envelope::Envelope(const Grid& grid, std::vector<Response> members)
    : grid(grid),
      members(std::move(members)),
      lo(grid.count - 1),
      hi(grid.count - 1),
      tables(std::make_shared<RowCache>(grid)) {
  // A yes/no question always steps most on its high side, so those can be summed in one go.
  std::vector<Line> rising;
  Link link = Link::probit;
  for (const Response& member : this->members) {
    if (member.isBinned()) {
      addStepLimits(member, grid, 1, lo, hi);
    } else if (member.isPresent()) {
      link = member.link;
      rising.push_back(member.curve.rising());
    }
  }
  std::vector<double> high(grid.count);
  std::vector<double> low(grid.count);
  addLogCurves(link, rising, tables->nodes(), high, low);
  for (std::size_t k = 0; k < lo.size(); ++k) {
    lo[k] += low[k + 1] - low[k];
    hi[k] += high[k + 1] - high[k];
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
  // Additions first: their rows are likely still at hand, and those taken away are wanted next.
  for (const std::size_t i : swapped) addMember(members[i], 1, revised);
  for (const std::size_t i : swapped) {
    addMember(revised.members[i], -1, revised);
    revised.members[i] = members[i];
    ++revised.revisions;
  }
  return keep(std::move(revised));
}

std::shared_ptr<const Envelope> EnvelopeCache::covering(const std::vector<Response>& members,
                                                        const Grid& grid) {
  auto envelope = reuse(members, grid.step);
  // Changed rows are computed on all of its stretch.
  const bool isSnug = envelope && envelope->grid.count <= 2 * grid.count;
  if (isSnug && envelope->grid.contains(grid)) return envelope;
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
