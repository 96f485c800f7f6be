#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "engine/core/refusal.h"

namespace lavex {

// Records by key, with a note of which have changed. Given a `load`, it is a cache of whatever
// that reads. References stay valid until a record is forgotten.
template <typename Key, typename Record>
class Table {
 public:
  std::function<std::optional<Record>(const Key&)> load;

  const Record* find(const Key& key) {
    const auto& record = slot(key).record;
    return record ? &*record : nullptr;
  }

  const Record& at(const Key& key) {
    const Record* record = find(key);
    ensure(record != nullptr, "a record that another one names exists");
    return *record;
  }

  Record& edit(const Key& key) {
    Slot& found = slot(key);
    ensure(found.record.has_value(), "an event names a record that exists");
    return changed(found);
  }

  // Edits the record, which starts as `blank` if there is none.
  Record& edit(const Key& key, const Record& blank) {
    Slot& found = slot(key);
    if (!found.record) found.record = blank;
    return changed(found);
  }

  Record& add(const Key& key, Record record) {
    Slot& fresh = slots_[key];
    fresh.record = std::move(record);
    return changed(fresh);
  }

  // Calls `visit` with each record that changed since the last call.
  template <typename Visit>
  void drainChanges(const Visit& visit) {
    for (Slot* slot : std::exchange(changes_, {})) {
      slot->isChanged = false;
      visit(std::as_const(*slot->record));
    }
  }

  // The record if it is in memory, for bringing it up to what `load` would give.
  Record* cached(const Key& key) {
    const auto found = slots_.find(key);
    if (found == slots_.end()) return nullptr;
    if (found->second.record) return &*found->second.record;
    slots_.erase(found);
    return nullptr;
  }

  // Only once changes are drained.
  void forget(const Key& key) { slots_.erase(key); }

  // Forgets everything if more than `size` keys are in memory.
  void trim(std::size_t size) {
    if (slots_.size() <= size) return;
    slots_.clear();
    changes_.clear();
  }

 private:
  struct Slot {
    std::optional<Record> record;
    bool isChanged = false;
  };

  Slot& slot(const Key& key) {
    const auto found = slots_.lower_bound(key);
    if (found != slots_.end() && found->first == key) return found->second;
    return slots_.emplace_hint(found, key, Slot{load ? load(key) : std::nullopt})->second;
  }

  Record& changed(Slot& slot) {
    if (!std::exchange(slot.isChanged, true)) changes_.push_back(&slot);
    return *slot.record;
  }

  std::map<Key, Slot> slots_;
  std::vector<Slot*> changes_;
};

}  // namespace lavex
