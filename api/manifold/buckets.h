#pragma once

#include <span>
#include <string>

#include "engine/exchange/records.h"

// Manifold's numeric and date markets, whose answers are buckets that sum to one.
namespace lavex::manifold {

struct Bucket {
  std::string id;
  std::string text;
  double midpoint = 0;
  double probability = 0;
};

// Of a text such as "10-20" or "-5--2.5". NaN for any other.
double midpointOf(const std::string& text);

// A resolution names only a bucket, so each must be one bin: evenly spaced buckets make a numeric
// or date question, and any others an ordered one. They come lowest first.
void setAnswers(QuestionTerms& terms, std::span<const Bucket> buckets, bool isDate);
Range rangeOf(std::span<const Bucket> buckets, const Answers& answers);

}  // namespace lavex::manifold
