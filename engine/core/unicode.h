#pragma once

#include <string>
#include <string_view>

// UTF-8 text as a reader sees it.
namespace lavex {

// In Unicode's composed form, NFC.
std::string composed(std::string_view text);

// Each run of spaces, line ends and control characters as one space, and none at the ends.
std::string oneLine(std::string_view text);

// What is the same in two texts that read the same: letter case, width, ligatures, spacing and
// invisible characters do not count. Accents do.
std::string folded(std::string_view text);

// Text as it is searched: folded(), without accents, and with ASCII for look-alike punctuation.
std::string searchable(std::string_view text);

bool isUtf8(std::string_view text);

std::string lettersAndDigits(std::string_view text);

// Whether nothing of it can be seen.
bool isBlank(std::string_view text);

// Refuses a name that could pass for another: one with invisible characters, a space at either end,
// or a word that mixes alphabets whose letters look alike.
void requireLegible(std::string_view field, std::string_view name);

}  // namespace lavex
