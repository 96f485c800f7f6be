#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace lavex::learn {

// The rows from `first` up to `last`.
struct RowRange {
  std::size_t first = 0;
  std::size_t last = 0;

  std::size_t size() const { return last - first; }
  template <class Value>
  std::span<const Value> of(const std::vector<Value>& values) const {
    return std::span(values).subspan(first, size());
  }
};

// A view of rows of a model's inputs. NaN is a missing value.
struct Inputs {
  std::span<const float> values;
  std::size_t width = 1;

  std::size_t rows() const { return values.size() / width; }
  std::span<const float> operator[](std::size_t row) const {
    return values.subspan(row * width, width);
  }
  Inputs part(RowRange range) const {
    return {values.subspan(range.first * width, range.size() * width), width};
  }
};

struct InputMatrix {
  std::vector<float> values;
  std::size_t width = 1;

  Inputs view() const { return {values, width}; }
};

}  // namespace lavex::learn
