#include "engine/core/unicode.h"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/core/refusal.h"

namespace lavex {
namespace {

icu::StringPiece pieceOf(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

std::string normalized(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink<std::string> sink(&result, static_cast<std::int32_t>(text.size()));
  form(status)->normalizeUTF8(0, pieceOf(text), sink, nullptr, status);
  return result;
}

std::vector<UChar32> lettersOf(std::string_view text) {
  const icu::UnicodeString source = icu::UnicodeString::fromUTF8(pieceOf(text));
  std::vector<UChar32> letters(source.countChar32());
  UErrorCode status = U_ZERO_ERROR;
  source.toUTF32(letters.data(), static_cast<std::int32_t>(letters.size()), status);
  return letters;
}

// The runs of characters that pass `belongs`, with `joint` between them.
template <class Belongs>
std::string joinRuns(std::string_view text, const icu::UnicodeString& joint, Belongs belongs) {
  icu::UnicodeString runs;
  bool inRun = false;
  for (const UChar32 letter : lettersOf(text)) {
    const bool kept = belongs(letter);
    if (kept && !inRun && !runs.isEmpty()) runs.append(joint);
    if (kept) runs.append(letter);
    inRun = kept;
  }
  std::string result;
  runs.toUTF8String(result);
  return result;
}

bool hasInk(UChar32 letter) {
  constexpr UChar32 kBrailleBlank = 0x2800;
  return (U_GET_GC_MASK(letter) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_Z_MASK)) == 0 &&
         !u_hasBinaryProperty(letter, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) &&
         letter != kBrailleBlank;
}

UChar32 plainPunctuation(UChar32 letter) {
  constexpr std::u32string_view kLookAlikes = U"‘’ʼˈ−⁄∕∗∶‹〈›〉∖˄ˆ‸⌃ˍˋ∣∼";
  constexpr std::string_view kPlain = R"(''''-//*:<<>>\^^^^_`|~)";
  static_assert(kLookAlikes.size() == kPlain.size());
  if (u_charType(letter) == U_DASH_PUNCTUATION) return '-';
  if (u_charType(letter) == U_CONNECTOR_PUNCTUATION) return '_';
  const std::size_t place = kLookAlikes.find(static_cast<char32_t>(letter));
  return place == std::u32string_view::npos ? letter : kPlain[place];
}

// Persian, the Indic scripts and emoji are spelled with these. Folding drops them.
bool shapesLetterBefore(UChar32 letter) {
  return u_hasBinaryProperty(letter, UCHAR_JOIN_CONTROL) ||
         u_hasBinaryProperty(letter, UCHAR_VARIATION_SELECTOR);
}

void requireVisible(std::string_view field, const std::vector<UChar32>& letters) {
  UChar32 lastInked = 0;
  for (const UChar32 letter : letters) {
    // A later Unicode could fold an unassigned character, and so change a stored key.
    const bool isKnown = (U_GET_GC_MASK(letter) & (U_GC_CN_MASK | U_GC_CO_MASK)) == 0;
    if (u_charType(letter) == U_SPACE_SEPARATOR) {
      lastInked = 0;
    } else if (isKnown && hasInk(letter)) {
      lastInked = letter;
    } else if (lastInked < 0x80 || !shapesLetterBefore(letter)) {
      refuseField(field,
                  fmt::format("must not hold the invisible or unknown character U+{:04X}", letter));
    }
  }
}

void requireUnmixedWords(std::string_view field, const std::vector<UChar32>& letters) {
  UScriptCode first = USCRIPT_COMMON;
  for (const UChar32 letter : letters) {
    if (u_isUWhiteSpace(letter) || u_ispunct(letter)) first = USCRIPT_COMMON;
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(letter, &status);
    if (script != USCRIPT_LATIN && script != USCRIPT_GREEK && script != USCRIPT_CYRILLIC) continue;
    if (first != USCRIPT_COMMON && script != first) {
      refuseField(field, fmt::format("must not mix {} and {} letters in one word",
                                     uscript_getName(first), uscript_getName(script)));
    }
    first = script;
  }
}

}  // namespace

std::string composed(std::string_view text) {
  return normalized(icu::Normalizer2::getNFCInstance, text);
}

std::string oneLine(std::string_view text) {
  return joinRuns(text, u" ", [](UChar32 letter) {
    return !u_isUWhiteSpace(letter) && u_charType(letter) != U_CONTROL_CHAR;
  });
}

std::string folded(std::string_view text) {
  return oneLine(normalized(icu::Normalizer2::getNFKCCasefoldInstance, text));
}

std::string searchable(std::string_view text) {
  icu::UnicodeString plain;
  for (const UChar32 letter :
       lettersOf(normalized(icu::Normalizer2::getNFDInstance, folded(text)))) {
    if ((U_GET_GC_MASK(letter) & U_GC_M_MASK) == 0) plain.append(plainPunctuation(letter));
  }
  std::string result;
  return composed(plain.toUTF8String(result));
}

bool isUtf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string lettersAndDigits(std::string_view text) {
  return joinRuns(text, u"", [](UChar32 letter) { return u_isalnum(letter) != 0; });
}

bool isBlank(std::string_view text) { return std::ranges::none_of(lettersOf(text), hasInk); }

void requireLegible(std::string_view field, std::string_view name) {
  const std::vector<UChar32> letters = lettersOf(name);
  requireVisible(field, letters);
  if (!letters.empty() && (u_isUWhiteSpace(letters.front()) || u_isUWhiteSpace(letters.back()))) {
    refuseField(field, "must not start or end with a space");
  }
  requireUnmixedWords(field, letters);
}

}  // namespace lavex
