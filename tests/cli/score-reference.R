# Writes score-sample.csv, and R's own figures for it to score-expected.json.
# Run it in this folder, with the packages forecast and jsonlite.
set.seed(8)
n <- 240
truth <- plogis(rnorm(n, 0.3, 1.3))
draw <- function(logOdds) pmin(pmax(round(plogis(logOdds), 2), 0.01), 0.99)
shares <- prop.table(matrix(rgamma(3 * n, c(4, 2, 3)), ncol = 3, byrow = TRUE), 1)
odds <- round(1 / (1.06 * prop.table(shares^1.3, 1)), 2)
d <- data.frame(
  bold = draw(1.8 * qlogis(truth) + rnorm(n, 0.2, 0.8)), calm = draw(qlogis(truth) + rnorm(n, 0, 0.3)),
  outcome = rbinom(n, 1, truth), team = rep(c("red", "blue", "blue"), n / 3),
  XH = pmax(odds[, 1], 1.01), XD = pmax(odds[, 2], 1.01), XA = pmax(odds[, 3], 1.01),
  FTR = apply(shares, 1, function(p) sample(c("H", "D", "A"), 1, prob = p))
)
write.csv(d, "score-sample.csv", row.names = FALSE, quote = FALSE)

y <- d$outcome
early <- seq_len(n / 2)
logLosses <- function(p, y) -dbinom(y, 1, p, log = TRUE)
scores <- function(p, y) list(brier = mean((p - y)^2), logLoss = mean(logLosses(p, y)))
evidence <- function(gains) list(total = sum(gains), perEvent = mean(gains))
tight <- glm.control(epsilon = 1e-14)

forecaster <- function(p) {
  bin <- findInterval(p, 0:9 / 10)
  gains <- (mean(y) - y)^2 - (p - y)^2
  x <- qlogis(p)
  platt <- unname(coef(glm(y[early] ~ x[early], family = binomial, control = tight)))
  sharpness <- unname(coef(glm(y[early] ~ x[early] + 0, family = binomial, control = tight)))
  # Giving equal forecasts their mean outcome makes isoreg() treat them alike.
  rising <- isoreg(sort(p[early]), ave(y[early], p[early])[order(p[early])])
  margin <- 1 / (length(early) + 2)
  isotonic <- approxfun(rising$x, pmin(pmax(rising$yf, margin), 1 - margin), rule = 2, ties = mean)
  c(scores(p, y), list(
    skillBrier = mean(gains),
    skillBrierInterval = as.list(setNames(t.test(gains)$conf.int, c("low", "high"))),
    brierSkillScore = 1 - mean((p - y)^2) / mean((mean(y) - y)^2),
    expectedCalibrationError = sum(abs(tapply(p - y, bin, sum))) / n,
    logBayesFactor = list(
      uniform = evidence(log(2) - logLosses(p, y)),
      baseRate = evidence(logLosses(mean(y), y) - logLosses(p, y))
    ),
    reliability = unname(lapply(split(seq_len(n), bin), function(at) {
      wilson <- suppressWarnings(prop.test(sum(y[at]), length(at), correct = FALSE))$conf.int
      list(count = length(at), meanForecast = mean(p[at]), frequency = mean(y[at]),
           interval = list(low = wilson[1], high = wilson[2]))
    })),
    groups = lapply(c("red", "blue"), function(team) scores(p[d$team == team], y[d$team == team])),
    recalibration = list(
      unchanged = scores(p[-early], y[-early]),
      platt = c(scores(plogis(platt[1] + platt[2] * x[-early]), y[-early]), intercept = platt[1], slope = platt[2]),
      isotonic = scores(isotonic(p[-early]), y[-early]),
      temperature = c(scores(plogis(sharpness * x[-early]), y[-early]), temperature = 1 / sharpness)
    )
  ))
}

advantage <- function(first, second) {
  result <- function(test) list(statistic = unname(test$statistic), pValue = unname(test$p.value))
  list(
    pairedT = result(t.test(second, first, paired = TRUE)),
    dieboldMariano = result(forecast::dm.test(second, first, h = 7, power = 1, varestimator = "bartlett"))
  )
}

p <- prop.table(1 / as.matrix(d[c("XH", "XD", "XA")]), 1)
hit <- outer(d$FTR, c("H", "D", "A"), "==")
rates <- matrix(colMeans(hit), n, 3, byrow = TRUE)
tempered <- function(temperature, at) -mean(log(prop.table(p[at, ]^(1 / temperature), 1)[hit[at, ]]))
temperature <- optimize(tempered, c(0.2, 5), at = early, tol = 1e-10)$minimum

jsonlite::write_json(list(
  calm = forecaster(d$calm), bold = forecaster(d$bold),
  calmOverBold = list(
    logBayesFactor = evidence(logLosses(d$bold, y) - logLosses(d$calm, y)),
    brier = advantage((d$calm - y)^2, (d$bold - y)^2),
    logLoss = advantage(logLosses(d$calm, y), logLosses(d$bold, y))
  ),
  odds = list(
    brier = sum((p - hit)^2) / 2 / n, logLoss = -mean(log(p[hit])),
    skillBrier = sum((rates - hit)^2 - (p - hit)^2) / 2 / n,
    logBayesFactor = list(uniform = evidence(log(3 * p[hit])), baseRate = evidence(log(p[hit] / rates[hit]))),
    recalibration = list(temperature = list(temperature = temperature, logLoss = tempered(temperature, -early)))
  )
), "score-expected.json", auto_unbox = TRUE, digits = I(12))
