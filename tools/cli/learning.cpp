#include "tools/cli/command.h"
#include "tools/cli/learn/summaries.h"

namespace lavex::cli {
namespace {

const ExternalSubcommand kLearn("learn", kLearnSummary, "lavex-learn");
const ExternalSubcommand kPredict("predict", kPredictSummary, "lavex-learn");

}  // namespace
}  // namespace lavex::cli
