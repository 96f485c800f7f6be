#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "api/files/spelling.h"
#include "tools/bench/bench.h"
#include "tools/bench/scratch.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::bench {
namespace {

// The same measures as `lavex score`. It prints its least time in three runs, without R's start-up,
// and then some figures to check.
constexpr const char* kScoringInR = R"(
library(data.table)
arguments <- commandArgs(TRUE)
score <- function() {
  d <- fread(arguments[1])
  if (is.unsorted(d$date)) d <- d[order(date)]
  p <- d$forecast; y <- d$outcome; n <- length(p)
  logLosses <- function(p, y) -log(y * p + (1 - y) * (1 - p))
  brier <- (p - y)^2; loss <- mean(logLosses(p, y)); rate <- mean(y)
  gains <- (rate - y)^2 - brier
  skill <- mean(gains) + c(-1, 0, 1) * qt(0.975, n - 1) * sd(gains) / sqrt(n)
  evidence <- n * (c(log(2), mean(logLosses(rate, y))) - loss)
  bins <- rowsum(cbind(1, p, y), findInterval(p, 0:9 / 10))
  ece <- sum(abs(bins[, 2] - bins[, 3])) / n
  sums <- cumsum(brier); window <- n %/% 20; ends <- seq(2 * window, n, length.out = 150)
  drift <- ((sums[ends] - sums[ends - window]) / window - sums[ends - window] / (ends - window)) / sd(brier)
  platt <- 0
  if (arguments[2] != "0") {
    early <- seq_len(n / 2); x <- qlogis(p)
    judge <- function(q) c(mean((q - y[-early])^2), mean(logLosses(q, y[-early])))
    line <- glm.fit(cbind(1, x[early]), y[early], family = binomial())$coefficients
    platt <- judge(plogis(line[1] + line[2] * x[-early]))[1]
    judge(plogis(glm.fit(cbind(x[early]), y[early], family = binomial())$coefficients * x[-early]))
    rising <- isoreg(p[early], y[early])
    judge(approx(sort(p[early]), rising$yf, p[-early], rule = 2, ties = "ordered")$y)
  }
  c(mean(brier), loss, skill[2], ece, platt)
}
seconds <- replicate(3, system.time(figures <<- score())[["elapsed"]])
cat(format(c(min(seconds), figures), digits = 12))
)";

std::string forecastTable(std::size_t rows) {
  constexpr std::int64_t kDayMs = 86'400'000;
  workload::Random random(8);
  std::string table = "date,team,forecast,outcome\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const double forecast = random.uniform(0.01, 0.99);
    table += fmt::format("{},T{},{:.6f},{:d}\n",
                         files::isoDate(static_cast<std::int64_t>(row / 100) * kDayMs), row % 32,
                         forecast, random.uniform(0, 1) < 0.05 + 0.9 * forecast);
  }
  return table;
}

// Returns R's time.
double checkAgainstR(const std::string& printed, const nlohmann::json& report) {
  std::istringstream figures(printed);
  double seconds = 0;
  figures >> seconds;
  for (const char* pointer : {"/brier", "/logLoss", "/skillBrier", "/expectedCalibrationError",
                              "/forecasters/0/recalibration/platt/brier"}) {
    const nlohmann::json::json_pointer place(pointer);
    double inR = NAN;
    figures >> inR;
    if (!(std::abs(inR - (report.contains(place) ? report[place].get<double>() : 0)) < 1e-7)) {
      throw std::runtime_error(fmt::format("R has {} for {}", inR, pointer));
    }
  }
  return seconds;
}

void measureScoring(Report& report) {
  const std::size_t rows = report.quick() ? 2000 : 1'000'000;
  const ScratchFolder folder;
  const std::string table = folder.write("forecasts.csv", forecastTable(rows));
  const std::optional<std::string> r = findRWith("data.table");
  for (const auto& [name, train] :
       {std::pair("every measure", "0.5"), {"without recalibration", "0"}}) {
    const std::vector<std::string> command{lavexProgram(), "score",   table,
                                           "--json",       "--train", train};
    std::string printed;
    Figure figure{fmt::format("lavex score, {} rows, {}", rows, name)};
    figure.value = report.secondsPerCall([&] { printed = Process(command).finish(); });
    if (r) {
      figure.baselineName = "R with data.table";
      figure.baseline =
          checkAgainstR(Process({*r, folder.write("score.R", kScoringInR), table, train}).finish(),
                        nlohmann::json::parse(printed));
      figure.speedup = true;
      figure.atLeast = std::string_view(train) == "0" ? 1 : 2;
    }
    report.add(figure);
  }
  if (!r) report.skip("the same in R", "Rscript with data.table is absent");
}

const Suite kScoringSuite("scoring", "Scoring a table of forecasts, against R", measureScoring);

}  // namespace
}  // namespace lavex::bench
