import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { assertNear, assertRefused, lavexJson, scratchFile } from "./support.js";
import { sharedServer, signedUpShell } from "./support.js";
import { shared, styled, styles, workbookOf, zipOf } from "./workbooks.js";

const server = await sharedServer();
const fault = (name) => fileURLToPath(new URL(`faults/${name}`, import.meta.url));
const saved = (sheets, options) => scratchFile("book.xlsx", workbookOf(sheets, options));

// As the Create page does.
async function upload(body) {
  const response = await fetch(`${server.url}/v1/market-files`, { method: "POST", body });
  return response.json();
}
const questionsIn = async (rows, options) =>
  (await upload(workbookOf([{ rows }], options))).market.indicators;
const complaintAbout = async (body) => JSON.stringify(await upload(body));
const header = ["title", "probability", "close date"];

test("a workbook of five questions opens", async () => {
  const shell = await signedUpShell(server);
  const market = await shell.json(["market", "create", fault("questions.xlsx")]);
  assert.equal(market.indicators.length, 5);
  assertNear(market.indicators[0].probability, 0.15, 1e-6);
});

test("a close time may name its offset from UTC", async () => {
  const shell = await signedUpShell(server);
  const market = await shell.json(["market", "create", fault("close-utc-offset.csv")]);
  assert.equal(market.indicators[0].closesAt, Date.UTC(2031, 5, 1, 22));
});

test("cells are read as the spreadsheet shows them", async () => {
  const strings = [
    "<r><t>Rain </t></r><r><t>&amp; hail</t></r><rPh><t>ame</t></rPh>",
    "<t>Sun_x000D__x005F_x0041_</t>",
  ];
  // Excel's day 43831 is 1 January 2020, and its day 42369 is that day if it counts from 1904.
  const day = (count) => Date.UTC(2020, 0, 1) + count * 86_400_000;
  const rows = [
    ["Questions for May"],
    [],
    ["title", "probability (%)", "close date"],
    [shared(0), styled(0.625, styles.percent), styled(43831 + 9000.75, styles.date)],
    [shared(1), styled(12.125, styles.days), styled(43831 + 9001, styles.customDate)],
    {
      xml: `<row r="9"><c r="A9" t="str"><f>X</f><v>Fog</v></c><c r="B9"><f>Y</f><v>5</v></c></row>`,
    },
    ["Hail", "1,5"],
  ];
  const read = await questionsIn(rows, { strings });
  assert.deepEqual(
    read.map(({ title, probability, closesAt }) => [title, probability, closesAt ?? 0]),
    [
      ["Rain & hail", 0.625, day(9000.75)],
      ["Sun_x0041_", 0.12125, day(9001)],
      ["Fog", 0.05, 0],
      ["Hail", 0.015, 0],
    ],
  );
  const [mac] = await questionsIn([header, ["Rain", 0.5, styled(42369 + 9000, styles.date)]], {
    settings: `<workbookPr date1904="1"/>`,
  });
  assert.equal(mac.closesAt, day(9000));
});

test("the sheet with the table is found, and several are never guessed among", async () => {
  const table = (name, forecast, state) => ({
    name,
    state,
    rows: [
      ["forecast", "outcome"],
      [forecast, true],
    ],
  });
  const cover = { name: "About", rows: [["Our forecasts"], ["Saved in May"]] };
  const one = await lavexJson([
    "score",
    saved([cover, table("Old", 0, "hidden"), table("A", 0.9)]),
  ]);
  assertNear(one.brier, 0.01, 1e-12);
  assert.deepEqual(one.notes, ['reading the sheet "A", and leaving out "About", "Old"']);

  const two = saved([table("A", 0.9), table("B", 0.6)]);
  await assertRefused(["score", two], /sheets "A", "B" could be the table; name one with --sheet/);
  assertNear((await lavexJson(["score", two, "--sheet", "b"])).brier, 0.16, 1e-12);
  await assertRefused(["score", two, "--sheet", "C"], /no sheet "C"; the workbook has "A", "B"/);
});

test("a merged cell belongs to each of its rows, and a hidden row is noted", async () => {
  const rows = [
    ["who", "forecast", "outcome"],
    ["ann", 0.9, 1],
    { xml: `<row hidden="1"><c/><c><v>0.7</v></c><c><v>1</v></c></row>` },
    ["bo", 0.5, 0],
  ];
  const after = `<mergeCells><mergeCell ref="A2:A3"/></mergeCells>`;
  const report = await lavexJson(["score", saved([{ rows, after }]), "--forecaster", "who"]);
  assertNear(report.forecasters.find(({ name }) => name === "ann").brier, 0.05, 1e-12);
  assert.match(report.notes[0], /^line 3: hidden/);
});

test("what cannot be read is refused with its cause, and the page is told of no flag", async () => {
  const book = (rows, options, more) => workbookOf([{ rows: [header, ...rows], ...more }], options);
  const whole = book([["Rain", 0.5]]);
  const many = (count, row) => Array(count).fill(row);
  const sheet = (name) => ({ name, rows: [header, ["Rain", 0.5]] });
  for (const [body, pattern] of [
    [whole.subarray(0, -30), /damaged/],
    [zipOf({ "a.csv": "title" }), /not an \.xlsx workbook/],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), /\.xls workbook, or one with a password/],
    [book([["Rain", { xml: "<c><f>1/2</f><v/></c>" }]]), /line 2: the formula in column 2/],
    [book([["Rain", { xml: `<c t="e"><v>#REF!</v></c>` }]]), /line 2: .*#REF!.* not a number/],
    [book([[shared(7), 0.5]]), /damaged/],
    [book([{ xml: `<row r="1"/>` }]), /out of order/],
    [book([], {}, { before: `<!DOCTYPE a [<!ENTITY b "c">]>` }), /DOCTYPE/],
    [book([], {}, { after: "<a>".repeat(100) }), /nested too deeply/],
    [book([["x".repeat(17 << 20), 0.5]]), /limit of 16 MiB/],
    [book(many(200, [shared(0)]), { strings: [`<t>${"x".repeat(1e5)}</t>`] }), /limit of 16 MiB/],
    [book(many(1100, [{ xml: `<c r="XFD1"><v>1</v></c>` }])), /limit of 16 MiB/],
    [workbookOf([sheet("A"), sheet("B")]), /could be the table/],
    ["title,probability,close date\nRain,0.5,01/02/2040", /day or the month first/],
    [Buffer.from("title,probability\nZo\xeb,0.5", "latin1"), /not UTF-8/],
    ["title,probability\nRain,0", /line 2: probability/],
  ]) {
    const complaint = await complaintAbout(body);
    assert.match(complaint, pattern);
    assert.doesNotMatch(complaint, /--/);
  }
});
