#include "engine/exchange/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "engine/core/refusal.h"
#include "engine/core/unicode.h"
#include "engine/exchange/limits.h"
#include "engine/model/limits.h"

namespace lavex {
namespace {

void checkText(std::string_view field, std::string_view text, std::size_t lengthMax,
               std::string_view controlsAllowed) {
  std::size_t length = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool continuesCharacter = (byte & 0xC0U) == 0x80U;
    length += continuesCharacter ? 0 : 1;
    if ((byte < ' ' || byte == 0x7F) && controlsAllowed.find(letter) == std::string_view::npos) {
      refuseField(field, controlsAllowed.empty() ? "must be one line, with no control characters"
                                                 : "must not hold control characters");
    }
  }
  if (length > lengthMax) {
    refuseField(field, fmt::format("must have at most {} characters, not {}", lengthMax, length));
  }
}

void checkRange(const NamedRange& range, std::size_t index, std::size_t latents) {
  const std::string field = fmt::format("regions[{}]", index);
  checkTitle(field + ".name", range.name, kLabelLengthMax);
  if (range.factor >= latents)
    refuseField(field, "must be a stretch of one of the market's latents");
  if (!range.from && !range.to) refuseField(field, "must have `from`, `to` or both");
  constexpr double kOpenEnd = std::numeric_limits<double>::infinity();
  if (!(range.from.value_or(-kOpenEnd) < range.to.value_or(kOpenEnd))) {
    refuseField(field + ".to", "must be above `from`");
  }
}

}  // namespace

void checkLine(std::string_view field, std::string_view text, std::size_t lengthMax) {
  checkText(field, text, lengthMax, "");
}

void checkTitle(std::string_view field, std::string_view text, std::size_t lengthMax) {
  if (isBlank(text)) refuseField(field, "must not be empty");
  checkLine(field, text, lengthMax);
}

void checkProse(std::string_view field, std::string_view text, std::size_t lengthMax) {
  checkText(field, text, lengthMax, "\t\r\n");
}

void checkStatement(std::string_view field, std::string_view text, std::size_t lengthMax) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    refuseField(field, "must not be empty");
  }
  checkProse(field, text, lengthMax);
}

void checkDeadline(std::string_view field, Time deadline, Time now) {
  if (deadline == 0 || (deadline > now && deadline <= kTimeMax)) return;
  refuseField(field, fmt::format("must be a future time in epoch milliseconds (now is {}), not {}",
                                 now, deadline));
}

std::string topicNamed(std::string_view field, std::string_view name) {
  checkLine(field, name, kTopicLengthMax);
  std::string topic = folded(name);
  checkTitle(field, topic, kTopicLengthMax);
  // People type a market's topics as one list.
  if (topic.find(',') != std::string::npos) refuseField(field, "must not hold a comma");
  return topic;
}

std::vector<std::string> topicsNamed(const std::vector<std::string>& names) {
  if (names.size() > kTopicsPerMarketMax) {
    refuseField("topics", fmt::format("must number at most {}", kTopicsPerMarketMax));
  }
  std::vector<std::string> topics;
  for (std::size_t index = 0; index < names.size(); ++index) {
    std::string topic = topicNamed(fmt::format("topics[{}]", index), names[index]);
    if (std::ranges::count(topics, topic) == 0) topics.push_back(std::move(topic));
  }
  return topics;
}

void checkQuestionText(const QuestionTerms& terms) {
  checkTitle("title", terms.title, kTitleLengthMax);
  checkProse("criteria", terms.criteria);
  checkLine("answers.unit", terms.unit, kLabelLengthMax);
  checkLine("externalId", terms.externalId, kExternalIdLengthMax);
  checkLine("source", terms.source, kExternalIdLengthMax);
  checkLine("sourceUrl", terms.sourceUrl, kUrlLengthMax);
  if (terms.sourceAnswers.size() > kBinsMax + 2) {
    refuseField("source.answerIds", fmt::format("must number at most {}", kBinsMax + 2));
  }
  for (const std::string& id : terms.sourceAnswers) {
    checkLine("source.answerIds", id, kExternalIdLengthMax);
  }
  // Pages link to it.
  if (!terms.sourceUrl.empty() && !terms.sourceUrl.starts_with("https://") &&
      !terms.sourceUrl.starts_with("http://")) {
    refuseField("sourceUrl", "must start with https:// or http://");
  }
  if (terms.levels.empty()) return;
  if (!terms.answers.hasLevels() || std::ssize(terms.levels) != terms.answers.bins) {
    refuseField("answers.levels", "must name each level of an ordered question or a choice");
  }
  std::set<std::string> seen;
  for (const std::string& level : terms.levels) {
    checkTitle("answers.levels", level, kLabelLengthMax);
    if (!seen.insert(folded(level)).second) refuseField("answers.levels", "must all differ");
  }
}

void checkMarketText(const MarketText& text, const State& state) {
  checkTitle("title", text.title, kTitleLengthMax);
  checkProse("description", text.description);
  checkLine("total.name", text.totalName, kLabelLengthMax);
  if (text.latents.size() > kFactorsMax) {
    refuseField("latent", fmt::format("must describe at most {} latents", kFactorsMax));
  }
  for (const LatentLabels& labels : text.latents) {
    checkLine("latent.name", labels.name, kLabelLengthMax);
    checkLine("latent.unit", labels.unit, kLabelLengthMax);
    checkLine("latent.lowLabel", labels.low, kLabelLengthMax);
    checkLine("latent.highLabel", labels.high, kLabelLengthMax);
  }
  if (text.ranges.empty()) return;
  if (text.ranges.size() > kRangesMax) {
    refuseField("regions", fmt::format("must number at most {}", kRangesMax));
  }
  const std::size_t latents = state.view(Detail::latent).latents.size();
  for (std::size_t index = 0; index < text.ranges.size(); ++index) {
    checkRange(text.ranges[index], index, latents);
  }
}

void checkWeight(const std::optional<std::int64_t>& weight) {
  if (weight) requireBetween("weight", static_cast<double>(*weight), -kWeightMax, kWeightMax);
}

}  // namespace lavex
