#pragma once

#include <span>
#include <string>

#include "api/manifold/markets.h"

// Manifold's markets whose answers sum to one: choices, and numeric and date buckets.
namespace lavex::manifold {

// Of a text such as "10-20" or "-5--2.5". NaN for any other.
double midpointOf(const std::string& text);
bool haveMidpoints(std::span<const Answer> answers);

// Whether it reads like "30 or more" or "Before 2030". Manifold has no field for that, and makes up
// a midpoint for such a bucket.
bool isOpenEnded(const Answer& bucket);

// A resolution names only a bucket, so each must be one category. Evenly spaced buckets make a
// numeric or date question. Its tails are the open-ended buckets, and an end without one is closed.
// Uneven buckets make an ordered question, and the answers of a multiple-choice market a choice.
void setAnswers(QuestionTerms& terms, const Market& market);
// From a probability for each category.
Range rangeOf(std::span<const double> probabilities, const Answers& answers);

}  // namespace lavex::manifold
