#include "tools/modelling/polls/findings.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace lavex::polls {
namespace {

using Findings = std::span<const Finding>;

// Calls `visit` with each run of findings that have the same key.
template <class Key, class Visit>
void forEachRun(Findings findings, const Key& keyOf, const Visit& visit) {
  while (!findings.empty()) {
    std::size_t count = 1;
    while (count < findings.size() && keyOf(findings[count]) == keyOf(findings[0])) ++count;
    visit(findings.first(count));
    findings = findings.subspan(count);
  }
}

void noteEach(Findings findings, std::string_view remark, files::Notes& notes) {
  for (const Finding& finding : findings) notes.add(finding.line, remark);
}

auto fieldworkOf(const Finding& one) {
  return std::tuple(one.poll.pollster, one.poll.start, one.poll.end);
}

std::vector<Finding> withoutRepeats(std::vector<Finding> findings, files::Notes& notes) {
  const auto contentOf = [](const Finding& one) {
    return std::tuple(fieldworkOf(one), one.population, one.candidates, one.poll.size,
                      one.poll.margin, one.poll.samplingVariance);
  };
  std::ranges::stable_sort(findings, {}, contentOf);
  std::vector<Finding> distinct;
  forEachRun(findings, contentOf, [&](Findings same) {
    distinct.push_back(same[0]);
    if (same.size() > 1) noteEach(same, "a repeated poll counts once", notes);
  });
  return distinct;
}

Poll meanOf(Findings findings) {
  Poll mean = findings[0].poll;
  for (double Poll::* part : {&Poll::margin, &Poll::size, &Poll::samplingVariance}) {
    for (const Finding& finding : findings.subspan(1)) mean.*part += finding.poll.*part;
    mean.*part /= static_cast<double>(findings.size());
  }
  return mean;
}

// `all` are one poll's, with the best first.
void addPoll(Findings all, bool hasRowPerPoll, std::vector<Poll>& polls, files::Notes& notes) {
  const auto isBest = [&](const Finding& one) {
    return one.population == all[0].population && one.candidates == all[0].candidates;
  };
  const Findings best = all.first(std::ranges::count_if(all, isBest));
  noteEach(all.subspan(best.size()),
           "left out, since its poll also asked likelier voters, or offered fewer candidates",
           notes);
  const bool sizesTell = hasRowPerPoll && all[0].pollId.empty();
  const auto sampleOf = [&](const Finding& one) { return sizesTell ? one.poll.size : 0; };
  forEachRun(best, sampleOf, [&](Findings questions) {
    polls.push_back(meanOf(questions));
    if (questions.size() > 1) noteEach(questions, "one poll's questions are averaged", notes);
    if (questions.size() == best.size()) return;
    noteEach(questions, "counted as different polls, though pollster and dates are the same",
             notes);
  });
}

}  // namespace

std::vector<Poll> pollsFrom(std::vector<Finding> findings, bool hasRowPerPoll,
                            files::Notes& notes) {
  findings = withoutRepeats(std::move(findings), notes);
  // With neither a pollster nor an id, nothing shows that two findings are of one poll.
  const auto pollOf = [](const Finding& one) {
    const bool isAnonymous = one.poll.pollster == kUnnamedPollster && one.pollId.empty();
    return std::tuple(fieldworkOf(one), one.pollId, isAnonymous ? one.line : 0);
  };
  std::ranges::stable_sort(findings, {}, pollOf);
  std::vector<Poll> polls;
  forEachRun(findings, pollOf, [&](Findings all) { addPoll(all, hasRowPerPoll, polls, notes); });
  std::ranges::sort(polls, {}, [](const Poll& poll) {
    return std::tuple(poll.time(), poll.end, poll.unscreened, -poll.size, poll.margin);
  });
  return polls;
}

}  // namespace lavex::polls
