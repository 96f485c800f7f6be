#include "engine/model/packed.h"

#include "engine/core/refusal.h"

namespace lavex {

std::int32_t PackedReader::integer(std::int64_t low, std::int64_t high) {
  if (integersRead_ == packed_->integers.size()) refuse();
  const std::int32_t value = packed_->integers[integersRead_++];
  if (value < low || value > high) refuse();
  return value;
}

double PackedReader::real(double low, double high) {
  if (realsRead_ == packed_->reals.size()) refuse();
  const double value = packed_->reals[realsRead_++];
  if (value >= low && value <= high) return value;
  refuse();
}

const std::string& PackedReader::name() {
  if (namesRead_ == packed_->names.size()) refuse();
  return packed_->names[namesRead_++];
}

Packed PackedReader::rest() const {
  const auto from = [](const auto& values, std::size_t read) {
    return std::vector(values.begin() + read, values.end());
  };
  return {from(packed_->integers, integersRead_), from(packed_->reals, realsRead_),
          from(packed_->names, namesRead_)};
}

void PackedReader::finish() const {
  if (integersRead_ != packed_->integers.size() || realsRead_ != packed_->reals.size() ||
      namesRead_ != packed_->names.size()) {
    refuse();
  }
}

void PackedReader::refuse() {
  throw Refusal(Fault::invalid, "damagedRecord",
                "the stored state is damaged, or was not written by Lavex");
}

}  // namespace lavex
