import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import {
  assertNear,
  assertRefused,
  csvFile,
  csvText,
  seededRandom,
  lavex,
  lavexJson,
  likelihoodUnder,
  normalDensity,
  normalQuantile,
  publicData,
  range,
  scratchFile,
  scratchFolder,
  sharedServer,
  signedUpShell,
  sum,
  words,
} from "./support.js";

const server = await sharedServer();
const shell = await signedUpShell(server);
const lsat = publicData("latent/lsat6.csv");
const carcinoma = publicData("latent/carcinoma.csv");

const withHeader = (rows) => [rows[0].map((_, i) => `q${i + 1}`), ...rows];
const fit = (path, flags = "") => lavexJson(["fit", path, ...words(flags)]);
const fitRows = (rows, flags) => fit(csvFile(withHeader(rows)), flags);

// Standard normal values with these loadings on independent factors.
function draws(count, loadings, seed = 1) {
  const { normal } = seededRandom(seed);
  return range(count).map(() => {
    const latents = loadings[0].map(normal);
    return loadings.map((own) => {
      const noise = Math.sqrt(1 - sum(own.map((loading) => loading ** 2)));
      return sum(own.map((loading, d) => loading * latents[d])) + noise * normal();
    });
  });
}
const yesNo = (rows) => rows.map((row) => row.map((value, i) => Number(value > (i % 3) / 2 - 0.5)));
const oneFactor = [[0.8], [0.7], [-0.6], [0.5], [0.75]];
const small = yesNo(draws(200, oneFactor));

// Fits, writes the market file, and opens it.
async function fitAndOpen(rows, flags = "") {
  const output = join(scratchFolder(), "market.csv");
  const result = await fitRows(rows, `${flags} --output ${output}`);
  assert.deepEqual([result.converged, result.warnings], [true, []]);
  return { result, market: await shell.json(["market", "create", output, "--subsidy", 10]) };
}

test("LSAT6 reaches its published maxima", { skip: lsat.skip }, async () => {
  const logit = await fit(lsat.path, "--link logit");
  assertNear(logit.logLikelihood, -2466.653, 1e-3);
  assertNear(logit.bic, 2 * 2466.653 + 10 * Math.log(1000), 2e-3);
  const probit = await fit(lsat.path);
  assertNear(probit.logLikelihood, -2466.685, 1e-3);
  const slopes = [0.4169, 0.4333, 0.5373, 0.4044, 0.3587];
  const thresholds = [-1.552, -0.5999, -0.1512, -0.7723, -1.1966];
  probit.indicators.forEach(({ probability, loading }, i) => {
    const noise = Math.sqrt(1 - loading ** 2);
    assertNear(loading / noise, slopes[i], 1e-3);
    assertNear(-normalQuantile(probability) / noise, thresholds[i], 1e-3);
  });
});

test("carcinoma reaches its published maxima from any seed", { skip: carcinoma.skip }, async () => {
  for (const [classes, published] of [
    [2, -317.2568],
    [3, -293.705],
    [4, -289.2858],
  ]) {
    for (const seed of [1, 2, 3]) {
      const result = await fit(carcinoma.path, `--classes ${classes} --seed ${seed}`);
      assertNear(result.logLikelihood, published, 1e-4);
      assert.deepEqual([result.converged, result.parameters], [true, 8 * classes - 1]);
    }
  }
});

test("numbers, yes/no answers and blanks together are at a maximum of the likelihood", async () => {
  const { uniform } = seededRandom(2);
  const rows = draws(300, oneFactor).map((row) =>
    row
      .map((value, i) => (i < 2 ? Number((50 + 10 * value).toFixed(4)) : Number(value > 0.3)))
      .map((answer, i) => (i > 0 && uniform() < 0.15 ? "" : answer)),
  );
  const { result, market } = await fitAndOpen(rows);
  const logLikelihoodOf = (indicators) => sum(rows.map(likelihoodUnder(indicators)).map(Math.log));
  assertNear(result.logLikelihood, logLikelihoodOf(result.indicators), 1e-4);
  for (const [i, indicator] of result.indicators.entries()) {
    for (const change of [-0.005, 0.005]) {
      const nudged = structuredClone(result.indicators);
      nudged[i].loading += change;
      assert.ok(logLikelihoodOf(nudged) < result.logLikelihood);
    }
    assertNear(market.indicators[i].loading, indicator.loading, 1e-6);
  }
  assertNear(market.indicators[0].range.median, result.indicators[0].range.median, 1e-6);
  assertNear(market.indicators[4].probability, result.indicators[4].probability, 1e-8);
});

test("three numbers have Spearman's loadings", async () => {
  const rows = draws(500, oneFactor.slice(0, 3));
  const centred = range(3).map((i) => {
    const column = rows.map((row) => row[i]);
    const mean = sum(column) / column.length;
    return column.map((value) => value - mean);
  });
  const product = (i, j) => sum(centred[i].map((value, row) => value * centred[j][row]));
  const r = (i, j) => product(i, j) / Math.sqrt(product(i, i) * product(j, j));
  const plain = await fitRows(rows);
  const logged = await fitRows(
    rows.map(([first, ...rest]) => [Math.exp(first), ...rest]),
    "--log q1",
  );
  for (const { indicators } of [plain, logged]) {
    assertNear(indicators[0].loading, Math.sqrt((r(0, 1) * r(0, 2)) / r(1, 2)), 1e-4);
  }
  assertNear(logged.logLikelihood, plain.logLikelihood - sum(rows.map(([first]) => first)), 1e-5);
  assert.equal(logged.indicators[0].answers.scale, "log");
});

test("a logit market opens at the answers' frequencies", async () => {
  const { market } = await fitAndOpen(small, "--link logit");
  assert.equal(market.latent.link, "logit");
  market.indicators.forEach(({ probability }, i) =>
    assertNear(probability, sum(small.map((row) => row[i])) / small.length, 0.005),
  );
});

test("two and three factors are found, and BIC prefers the true number", async () => {
  for (const factors of [2, 3]) {
    const truth = range(4 * factors).map((i) =>
      range(factors).map((d) => (d === i % factors ? 0.85 - 0.1 * d : 0)),
    );
    const rows = yesNo(draws(3000, truth));
    const { result, market } = await fitAndOpen(rows, `--factors ${factors}`);
    market.indicators.forEach(({ loadings }, i) =>
      loadings.forEach((loading, d) => assertNear(loading, truth[i][d], 0.1)),
    );
    assert.ok(result.bic < (await fitRows(rows, `--factors ${factors - 1}`)).bic);
    if (factors === 3) continue;
    assert.ok(result.bic < (await fitRows(rows, "--factors 3")).bic);
    const likelihood = likelihoodUnder(result.indicators, 0.25);
    assertNear(result.logLikelihood, sum(rows.map(likelihood).map(Math.log)), 0.01);
  }
});

test("scenarios with numbers are a mixture of normals", async () => {
  const { uniform, normal } = seededRandom(3);
  const rows = range(1000).map(() => {
    const rare = uniform() < 0.3;
    return [rare ? 10 + 2 * normal() : normal(), Number(uniform() < (rare ? 0.9 : 0.2))];
  });
  const { result, market } = await fitAndOpen(rows, "--classes 2");
  const [{ ranges }, { probabilities }] = result.indicators;
  const likelihood = ([x, yes]) =>
    sum(
      result.latent.classes.map(({ weight }, k) => {
        const sd = (ranges[k].high - ranges[k].median) / normalQuantile(0.9);
        const chance = yes ? probabilities[k] : 1 - probabilities[k];
        return (weight * chance * normalDensity((x - ranges[k].median) / sd)) / sd;
      }),
    );
  assertNear(result.logLikelihood, sum(rows.map(likelihood).map(Math.log)), 1e-5);
  assertNear(market.latent.classes[1].weight, 0.3, 0.04);
  assertNear(market.indicators[0].ranges[1].median, 10, 0.3);
  assertNear(market.indicators[1].probabilities[1], 0.9, 0.05);
});

test("answers can be coded in other ways, counted, and labelled", async () => {
  const { logLikelihood } = await fitRows(small);
  const coded = (no, yes) => withHeader(small.map((row) => row.map((x) => (x ? yes : no))));
  const counts = new Map();
  for (const row of small) counts.set(String(row), 1 + (counts.get(String(row)) ?? 0));
  for (const [rows, flags] of [
    [coded("No", "YES")],
    [coded("FALSE", "TRUE")],
    [coded(1, 2)],
    [coded(-1, 1)],
    [coded(-0.2, 3), "--above 0"],
    [[[...withHeader(small)[0], "Count"], ...counts]],
    [withHeader(small).map((row, at) => [at ? at : "", at ? `case ${at}` : "name", ...row])],
    [withHeader(small).map((row, at) => [...row, at ? at : "seat"]), "--ignore seat"],
  ]) {
    assertNear((await fit(csvFile(rows), flags)).logLikelihood, logLikelihood, 1e-6, rows[1]);
  }
});

test("a column that numbers the rows is no question, and shows a repeated case", async () => {
  const { logLikelihood } = await fitRows(small);
  const numbered = (name, idOf) =>
    withHeader(small).map((row, at) => [at ? idOf(at) : name, ...row]);
  for (const rows of [
    numbered("Unnamed: 0", (at) => 3 * at),
    numbered("respondent", (at) => (at * 7919) % 10007),
    numbered("X", (at) => (at * 37) % 200),
  ]) {
    const result = await fit(csvFile(rows));
    assertNear(result.logLikelihood, logLikelihood, 1e-6, rows[0]);
    assert.deepEqual(result.notes, [`ignoring the column "${rows[0][0]}", which labels the cases`]);
  }
  const rows = numbered("seat", (at) => at);
  const repeated = await fit(csvFile([...rows, rows[4]]));
  assertNear(repeated.logLikelihood, logLikelihood, 1e-6);
  assert.equal(repeated.notes[1], "lines 5 and 202: a repeated case counts once");
  assert.equal((await fit(csvFile(rows), "--numeric seat")).indicators[0].title, "seat");
});

test("a code for no answer stops the fit until it is named", async () => {
  const path = fileURLToPath(new URL("../cli/faults/fit-missing-code.csv", import.meta.url));
  await assertRefused(["fit", path], /line 10: a "99" looks like a code .* --missing 99/);
  const [a] = (await fit(path, "--missing 99")).indicators;
  assertNear(a.loading, 0.77, 0.005);
  assert.equal(a.range, undefined);

  const withFirst = (cell) =>
    csvFile(withHeader([[cell, ...small[0].slice(1)], ...small.slice(1)]));
  const { logLikelihood } = await fit(withFirst(""));
  for (const code of ["9", "-1", "-999", "DK"]) {
    await assertRefused(["fit", withFirst(code)], /line 2: .*--missing/);
    assertNear(
      (await fit(withFirst(code), `--missing=${code}`)).logLikelihood,
      logLikelihood,
      1e-9,
    );
  }
  await assertRefused(["fit", withFirst(99), "--above", 0.5], /line 2: .*--missing 99/);
  assert.ok((await fit(withFirst(9), "--numeric q1")).indicators[0].range);
  assert.match((await fit(withFirst(11))).notes[0], /^line 2: its 11 alone makes "q1" a number/);
});

test("questions that never vary, or that copy each other, still give a market", async () => {
  const output = join(scratchFolder(), "market.csv");
  const rows = withHeader(small.map((row) => [...row, row[0], 1]));
  rows[0][1] = "=1+1";
  const result = await fit(csvFile(rows), `--output ${output}`);
  assert.equal(result.converged, true);
  assert.match(result.warnings[0], /limit of 0.99 holds back the loading of 2 questions/);
  const { indicators } = await shell.json(["market", "create", output, "--subsidy", 10]);
  assertNear(indicators[5].loading, 0.99, 1e-5);
  assertNear(indicators[6].probability, 200.5 / 201, 1e-8);
  assert.equal(indicators[1].title, "=1+1");
  assert.match((await lavex(["fit", csvFile(rows), "-o", "-"])).stdout, /^" =1\+1",/m);
});

test("it says when it has not converged", async () => {
  for (const flags of ["", "--classes 3"]) {
    const path = csvFile(withHeader(small));
    const { stdout, stderr } = await lavex(["fit", path, "--iterations", 2, ...words(flags)]);
    assert.match(stdout, /NOT converged/);
    assert.match(stderr, /has not converged after 2 iterations/);
    assert.equal((await fit(path, `--iterations 2 ${flags}`)).converged, false);
  }
});

test("bad input is refused with its cause", async () => {
  const good = csvText(withHeader(small));
  for (const [text, flags, pattern] of [
    ["a,b,c\n", "", /no cases/],
    ["a,b\n0,1\n1,0\n", "", /needs 3 questions whose answers vary, and the file has 2/],
    [good, "--factors 3", /needs 6 questions/],
    [`${good}1,maybe,0,1,1\n`, "", /line 202: q2 "maybe" is not YES, NO or a number/],
    [csvText(small), "", /2 columns are named/],
    ["a,b,c,count\n0,1,1,-2\n", "", /line 2: count "-2"/],
    ["a,b,c\n1,1,1\n1,1,1\n", "--classes 2", /2 scenarios need as many different cases/],
    [good, "--log q1", /must be above 0 on a log axis/],
    [good, "--ignore q9", /no column "q9"/],
    [good, "--classes 17", /--classes must be/],
    [good, "--factors 0", /--factors must be/],
    [good, "--classes 2 --link logit", /cannot be given with/],
  ]) {
    await assertRefused(["fit", scratchFile("cases.csv", text), ...words(flags)], pattern);
  }
  const path = scratchFile("cases.csv", good);
  await assertRefused(["fit", path, "--output", path], /would overwrite the cases/);
});
