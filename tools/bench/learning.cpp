#include <fmt/core.h>
#include <sys/resource.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/files/spelling.h"
#include "engine/numeric/normal.h"
#include "tools/bench/bench.h"
#include "tools/bench/scratch.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::bench {
namespace {

// The pipeline of `lavex learn`, with one fit on each core. It takes the parts and the settings to
// try from Lavex's report, and prints the chosen model's Brier score on the test part. It looks for
// no leaks, and explains and saves nothing. scikit-learn's network has ReLU units and no dropout.
constexpr const char* kLearningInPython = R"(
import json, sys, warnings
import numpy as np, pandas as pd, xgboost as xgb
from joblib import Parallel, delayed
from scipy import special, stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

report = json.load(open(sys.argv[2]))
table = pd.read_csv(sys.argv[1], parse_dates=["date"]).sort_values("date", kind="stable")
y = table.pop("outcome").to_numpy()
inputs = pd.get_dummies(table.drop(columns="date"), prefix_sep="=")
owners = np.array([name.split("=")[0] for name in inputs])
X = inputs.to_numpy(np.float32)
tuning, calibration, test, _ = np.cumsum([part["rows"] for part in report["parts"]])
trials = {model["name"]: [trial["settings"] for trial in model["trials"]] for model in report["models"]}
losses = lambda p, y: -np.log(np.clip(np.where(y, p, 1 - p), 1e-9, 1))
gain = lambda worse, better: np.nan_to_num(stats.ttest_rel(worse, better).statistic)

# Fits the rows before `end`, stopping early on those up to `stop`. Returns a model and its rounds.
def fit(family, s, X, end, stop=None, rounds=0):
    warnings.simplefilter("ignore")
    if family == "forest":
        model = RandomForestClassifier(100, max_depth=s["depth"], min_samples_leaf=s["leafRows"],
                                       max_features=s["inputShare"], max_samples=0.5, random_state=1)
        return (None, model.fit(X[:end], y[:end])), 0
    if family in ("boosting", "leafwise"):
        shape = dict(grow_policy="lossguide", max_leaves=s["leaves"], max_depth=0) if "leaves" in s else dict(max_depth=s["depth"])
        model = xgb.XGBClassifier(n_estimators=1000 if stop else rounds, early_stopping_rounds=stop and 20, max_bin=64,
                                  learning_rate=s["rate"], reg_lambda=s["penalty"], subsample=s["rowShare"],
                                  colsample_bytree=s["inputShare"], n_jobs=1, random_state=1, **shape)
        model.fit(X[:end], y[:end], eval_set=stop and [(X[end:stop], y[end:stop])], verbose=False)
        return (None, model), stop and model.best_iteration + 1
    scaler = StandardScaler().fit(X[:end])
    Z = scaler.transform(X[:stop or end])
    if family == "logistic":
        return (scaler, LogisticRegression(C=1 / s["penalty"]).fit(Z[:end], y[:end])), 0
    model = MLPClassifier((s["units"],) * 2, learning_rate_init=s["rate"], alpha=s["decay"] / 10,
                          batch_size=int(np.clip(end // 64, 16, 256)), random_state=np.random.RandomState(1))
    least, best = np.inf, 0
    for epoch in range(1, (100 if stop else rounds) + 1):
        model.partial_fit(Z[:end], y[:end], classes=[0, 1])
        loss = losses(model.predict_proba(Z[end:])[:, 1], y[end:stop]).mean() if stop else -np.inf
        if not stop or loss < least * (1 - 1e-4):
            least, best, weights = loss, epoch, [[w.copy() for w in ws] for ws in (model.coefs_, model.intercepts_)]
        if epoch >= best + 5: break
    model.coefs_, model.intercepts_ = weights
    return (scaler, model), best

def forecast(fitted, X):
    scaler, model = fitted
    return model.predict_proba(scaler.transform(X) if scaler else X)[:, 1].astype(float)

def attempt(family, s, X, end, stop, rounds=0):
    fitted, rounds = fit(family, s, X, end, stop, rounds)
    return forecast(fitted, X[end:stop]), rounds

def screen(X):
    fits = [fit(family, trials[family][0], X, tuning, calibration)[0] for family in ("logistic", "boosting")]
    return fits, min((losses(forecast(f, X[calibration:test]), y[calibration:test]) for f in fits), key=np.mean)

def simplest(errors):
    return next(at for at, own in enumerate(errors) if gain(own, min(errors, key=np.mean)) < 1.96)

def calibrator(method, p, y):
    column = lambda p: special.logit(np.clip(p, 1e-6, 1 - 1e-6))[:, None]
    if method == 0: return lambda p: p
    if method == 3: return IsotonicRegression(out_of_bounds="clip").fit(p, y).predict
    line = LogisticRegression(C=1e9, fit_intercept=method == 2).fit(column(p), y)
    return lambda p: line.predict_proba(column(p))[:, 1]

fits, withAll = screen(X)
rows = slice(max(tuning, calibration - 5000), calibration)
before = [losses(forecast(f, X[rows]), y[rows]) for f in fits]
shuffled = np.random.default_rng(1).permutation(X[rows])
useful = np.isin(owners, [name for name in set(owners) if any(
    gain(losses(forecast(f, np.where(owners == name, shuffled, X[rows])), y[rows]), own) > 1.5 for f, own in zip(fits, before))])
if useful.any() and not useful.all() and gain(screen(X[:, useful])[1], withAll) <= 1.5: X = np.ascontiguousarray(X[:, useful])

middle = (tuning + calibration) // 2
with Parallel(n_jobs=-1) as parallel:
    families = list(trials)[::-1]
    tried = iter(parallel(delayed(attempt)(family, s, X, *fold) for family in families for s in trials[family]
                          for fold in ((tuning, middle), (middle, calibration))))
    tuned = []
    for family in families:
        results = [(s, np.concatenate([a[0], b[0]]), (a[1] + b[1]) // 2) for s, a, b in zip(trials[family], tried, tried)]
        tuned.append(min(results, key=lambda result: losses(result[1], y[tuning:calibration]).mean()))
    later = parallel(delayed(attempt)(family, s, X, calibration, None, rounds) for family, (s, _, rounds) in zip(families, tuned))

errors = []
half = (calibration + test) // 2
for (_, early, _), (late, _) in zip(tuned[::-1], later[::-1]):
    p = np.concatenate([np.full(tuning, 0.5), early, late])
    method = simplest([(calibrator(m, p[calibration:half], y[calibration:half])(p[half:test]) - y[half:test]) ** 2 for m in range(4)])
    errors.append((calibrator(method, p[calibration:test], y[calibration:test])(p) - y) ** 2)
print(errors[simplest([own[tuning:test] for own in errors])][test:].mean())
)";

struct EventTable {
  std::string text = "date,a,b,c,d,e,f,g,h,region,outcome\n";
  // The Brier score of the true probabilities on the last fifth of the rows.
  double trueBrier = 0;
};

// A wave, a product, a step, a bowl and a category, and three columns of noise.
EventTable nonlinearEvents(std::size_t rows) {
  constexpr std::int64_t kDayMs = 86'400'000;
  workload::Random random(21);
  EventTable table;
  for (std::size_t row = 0; row < rows; ++row) {
    table.text += files::isoDate(static_cast<std::int64_t>(row / 20) * kDayMs);
    std::array<double, 8> x{};
    for (double& value : x) {
      value = random.uniform(-2, 2);
      table.text += fmt::format(",{:.4f}", value);
    }
    const std::size_t region = random.below(4);
    const double chance = logistic(std::sin(2 * x[0]) + 0.8 * x[1] * x[2] + (x[3] > 0.5 ? 1 : 0) -
                                   0.4 * x[4] * x[4] + (region == 0 ? 0.8 : 0));
    const bool happened = random.chance(chance);
    table.text += fmt::format(",R{},{:d}\n", region, happened);
    if (5 * row >= 4 * rows)
      table.trueBrier += std::pow(chance - (happened ? 1 : 0), 2) * 5 / static_cast<double>(rows);
  }
  return table;
}

struct TimedRun {
  std::string printed;
  double seconds = 0;
  double processorSeconds = 0;
};

TimedRun runTimed(const std::vector<std::string>& command) {
  const auto usedSoFar = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  };
  TimedRun run;
  const double before = usedSoFar();
  run.seconds = secondsOf([&] { run.printed = Process(command).finish(); });
  run.processorSeconds = usedSoFar() - before;
  return run;
}

std::optional<std::string> findPythonForLearning() {
  auto python = findProgram("python3");
  if (!python) return std::nullopt;
  const char* probe =
      "from importlib.util import find_spec; print(all(map(find_spec, ['pandas', 'sklearn', "
      "'xgboost'])))";
  return Process({*python, "-c", probe}).finish() == "True\n" ? python : std::nullopt;
}

void measureLearningOn(Report& report, std::size_t rows, const std::optional<std::string>& python) {
  const ScratchFolder folder;
  const EventTable events = nonlinearEvents(rows);
  const std::string table = folder.write("events.csv", events.text);
  const TimedRun own =
      runTimed({lavexProgram(), "learn", table, "--outcome", "outcome", "--json", "--output",
                folder.pathOf("model"), "--html", folder.pathOf("report.html")});
  const nlohmann::json learned = nlohmann::json::parse(own.printed);
  double brier = NAN;
  for (const nlohmann::json& model : learned.at("models")) {
    if (model.at("name") == learned.at("best")) brier = model.at("brier");
  }

  const std::string name = fmt::format("lavex learn, {} rows", rows);
  Figure time{name, own.seconds};
  Figure processorTime{name + ", processor time", own.processorSeconds};
  Figure score{name + ", Brier score", brier, ""};
  if (python) {
    const TimedRun rival = runTimed({*python, folder.write("learn.py", kLearningInPython), table,
                                     folder.write("report.json", own.printed)});
    time.baseline = rival.seconds;
    processorTime.baseline = rival.processorSeconds;
    score.baseline = std::stod(rival.printed);
    time.baselineName = processorTime.baselineName = score.baselineName =
        "scikit-learn and XGBoost";
    time.speedup = processorTime.speedup = true;
    time.atLeast = processorTime.atLeast = 2;
    score.atMost = 1;
  }
  for (const Figure& figure : {time, processorTime, score}) report.add(figure);
  report.add({.name = name + ", Brier score above the truth's",
              .value = brier - events.trueBrier,
              .unit = "",
              .atMost = 0.005});
}

void measureLearning(Report& report) {
  const std::optional<std::string> python = findPythonForLearning();
  for (const std::size_t rows :
       report.quick() ? std::vector<std::size_t>{500} : std::vector<std::size_t>{20'000, 200'000})
    measureLearningOn(report, rows, python);
  if (!python)
    report.skip("the same in Python", "python3 with pandas, scikit-learn and XGBoost is absent");
}

const Suite kLearningSuite("learning", "Learning a model from a table, against Python",
                           measureLearning);

}  // namespace
}  // namespace lavex::bench
