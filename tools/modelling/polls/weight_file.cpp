#include "tools/modelling/polls/archive_files.h"
#include "tools/modelling/polls/named_column.h"

namespace lavex::polls {

Weights readWeights(std::string_view bytes, files::TableOptions options, files::Notes& notes) {
  const NamedColumn states{"--weights", "", {"state name", "state", "region", "contest"}};
  const NamedColumn counts{"--weights", "", {"weight", "electoral votes", "ev", "seats"}};
  states.announce(options);
  counts.announce(options);
  const files::Table table(bytes, options);
  const std::size_t state = states.requireIn(table);
  const std::size_t count = counts.requireIn(table);
  Weights weights;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const files::Cell name = table.cell(row, state);
    const std::int64_t weight = table.cell(row, count).integer();
    if (weight < 0 || weight > 1'000'000'000)
      table.cell(row, count).refuse("must be from 0 to a billion");
    if (weights.emplace(files::nameKey(name.text()), weight).first->second != weight) {
      name.refuse("has another weight on an earlier line; keep one with --weights-where");
    }
  }
  notes = table.notes();
  return weights;
}

}  // namespace lavex::polls
