// A creator's journey: open a market of each family, run it, and resolve it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { workbookOf } from "../cli/workbooks.js";
import { checkout, publicData, scratchFile } from "../support/index.js";
import { FAMILIES, openMarket, probit } from "./families.js";
import { INPUTS, keys, mouse, touch } from "./input-devices.js";
import { startFixture } from "./fixture.js";
import { button, card, field, question, shown, titleOf } from "./support.js";

const { server, visit } = await startFixture({ grace: 3600 });

/** Runs `fill` on the create page, opens the market, and returns it as the API has it. */
async function create(input, fill) {
  const account = await server.signUp();
  let id;
  await visit({ account, ...input.device }, async (page) => {
    await page.goto("/create");
    await input.type(field(page, "Title"), "The harvest");
    await fill(page);
    await input.press(button(page, "Open the market"));
    await page.getByRole("heading", { level: 1, name: "The harvest" }).waitFor();
    id = page.url().split("/").at(-1);
  });
  const market = await account.get(`/v1/markets/${id}`);
  assert.equal((1000 - (await account.balance())).toFixed(2), "250.00");
  return market;
}

async function typeTitles(page, input) {
  for (const number of [1, 2, 3]) await input.type(titleOf(page, number), `Crop ${number}?`);
}

test("typed questions, with links in words and by number, and a live preview", async () => {
  const { latent, indicators } = await create(mouse, async (page) => {
    await field(page, "Its high end").fill("Bumper");
    await typeTitles(page, mouse);
    await field(question(page, 1), "Chance").fill("62");
    await shown(card(page, "The funding"), "The answers will say more about the big picture");
    for (const number of [1, 2]) {
      await question(page, number)
        .getByLabel("Its link")
        .selectOption("A little likelier if “Bumper”");
    }
    await button(question(page, 3), "Use a number").click();
    await question(page, 3).getByLabel("Its link").fill("-0.33");
    await shown(card(page, "The funding"), /\d+ more questions like these would bring it to 1/);
    await shown(card(page, "The funding"), "A bet of 100 credits would move the curve");
  });
  assert.equal(latent.highLabel, "Bumper");
  assert.equal(indicators[0].probability.toFixed(6), "0.620000");
  assert.deepEqual(
    indicators.map(({ loading }) => loading.toFixed(2)),
    ["0.25", "0.25", "-0.33"],
  );
});

test("a logit market from a pasted list and an existing question, by keyboard", async () => {
  const other = await openMarket(server, probit);
  const { latent, indicators } = await create(keys, async (page) => {
    await keys.press(page.getByText("Units, named ranges"));
    await field(page, "Odds curve").press("ArrowDown");
    await keys.press(button(page, "Paste a list"));
    await keys.type(
      page.getByLabel("One question a line"),
      "Will wheat, or rye, do well? 60%\nWill bread get dearer? 35%",
    );
    await keys.press(button(page, "Add these questions"));
    await shown(page, "Added 2 questions.");
    await keys.press(button(page, "Find existing questions"));
    await keys.type(field(page, "Search questions"), "frost");
    await page.getByRole("dialog").getByText("Wind?").first().waitFor({ state: "detached" });
    await keys.press(button(page, "Attach: Frost?").first());
    await shown(page, "Attached");
    await page.keyboard.press("Escape");
  });
  assert.equal(latent.link, "logit");
  assert.deepEqual(
    indicators.map(({ title, probability }) => [title, probability.toFixed(2)]),
    [
      ["Will wheat, or rye, do well?", "0.60"],
      ["Will bread get dearer?", "0.35"],
      ["Frost?", "0.60"],
    ],
  );
  assert.equal(indicators[2].questionId, other.indicators[2].questionId);
});

test("number, date and level questions", async () => {
  const { indicators } = await create(mouse, async (page) => {
    await typeTitles(page, mouse);
    for (const [index, kind] of ["A number", "A date", "A level"].entries()) {
      await field(question(page, index + 1), "Its answer is").selectOption(kind);
    }
    await field(question(page, 1), "Steps").fill("17");
    await field(question(page, 1), "Best guess").fill("45");
    await question(page, 3).getByLabel("Its levels").fill("Poor\nFair\nGood\nGreat");
  });
  assert.deepEqual(
    indicators.map(({ answers }) => answers.kind),
    ["numeric", "date", "ordered"],
  );
  assert.equal(indicators[0].answers.bins, 17);
  assert.ok(Math.abs(indicators[0].range.median - 45) < 1);
  assert.deepEqual(indicators[2].answers.levels, ["Poor", "Fair", "Good", "Great"]);
});

test("a scenario market, by touch", async () => {
  const { latent, indicators } = await create(touch, async (page) => {
    await touch.press(field(page, "A few scenarios"));
    await touch.type(field(page, "Scenario 1"), "Drought");
    await typeTitles(page, touch);
    for (const number of [1, 2, 3])
      await touch.type(field(question(page, number), "Chance if “Drought”"), "10");
  });
  assert.deepEqual(
    latent.classes.map(({ name }) => name),
    ["Drought", "Goes well"],
  );
  assert.deepEqual(
    indicators[2].probabilities.map((chance) => chance.toFixed(2)),
    ["0.10", "0.50"],
  );
});

test("the page takes a file's subsidy, and names the columns that it ignores", async () => {
  const rows =
    "#subsidy,40\ntitle,probability,laoding,owner\nRain?,60%,0.8,Ada\nHail?,9%,0.8,Ada\n";
  await visit({}, async (page) => {
    await page.goto("/create");
    await page.getByLabel("Upload a CSV file").setInputFiles(scratchFile("typo.csv", rows));
    await shown(card(page, "The questions"), "Ignored the columns “laoding”, “owner”.");
    assert.equal(await field(page, "Put up").inputValue(), "40");
    await button(question(page, 1), "Use a number").click();
    assert.equal(await question(page, 1).getByLabel("Its link").inputValue(), "0.5");
  });
});

test("the page reads a workbook, and says which sheet", async () => {
  const rows = [
    ["title", "probability"],
    ["Rain?", 0.6],
    ["Hail?", 0.09],
  ];
  const book = workbookOf([
    { name: "About", rows: [["For May"]] },
    { name: "Questions", rows },
  ]);
  await visit({}, async (page) => {
    await page.goto("/create");
    await page.getByLabel("Upload a CSV file").setInputFiles(scratchFile("may.xlsx", book));
    await shown(card(page, "The questions"), 'reading the sheet "Questions"');
    await button(question(page, 2), "Use a number").waitFor();
  });
});

const states = publicData("election-2016/states.csv");
test("the 51 states from a file, after a file that is refused", { skip: states.skip }, async () => {
  const { indicators } = await create(mouse, async (page) => {
    const upload = page.getByLabel("Upload a CSV file");
    await upload.setInputFiles(scratchFile("bad.csv", "title,probability\nRain?,often\n"));
    await shown(page.getByRole("alert"), /bad\.csv.*often/);
    await upload.setInputFiles(states.path);
    await shown(page, "Added 51 questions.");
  });
  assert.equal(
    indicators.reduce((votes, { weight }) => votes + weight, 0),
    538,
  );
});

for (const [order, family] of FAMILIES.entries()) {
  const input = INPUTS[order % INPUTS.length];
  test(`running a ${family.name} market, by ${input.name}`, async () => {
    const [market, proposer] = await Promise.all([openMarket(server, family), server.signUp()]);
    await visit({ account: proposer, ...input.device }, async (page) => {
      await page.goto(`${market.page}/manage`);
      await input.type(page.getByRole("textbox", { name: "New question" }), "Hail?");
      await input.press(button(page, "Propose it"));
      await shown(card(page, "Proposed questions"), "Hail?");
      assert.equal(await button(page, "Resolve").count(), 0);
    });
    await visit({ account: market.creator, ...input.device }, async (page) => {
      await page.goto(`${market.page}/manage`);
      const dialog = page.getByRole("dialog");
      await input.press(button(page, "Accept"));
      await input.press(button(dialog, "Add the question"));
      await shown(card(page, "Your questions"), "Hail?");
      await input.type(field(page, "Put up another"), "20");
      await input.press(button(page, "Add liquidity"));
      await shown(page, "Liquidity added.");
      await input.type(field(page, "Description"), "Now with hail.");
      await input.press(button(page, "Save the wording"));
      await shown(page.locator(".page-head"), "Now with hail.");

      const rain = card(page, "Your questions").getByRole("listitem").first();
      for (const [verb, answer, badge] of [
        ["Resolve", "Yes", "YES"],
        ["Correct", "Cancel it (N/A)", "N/A"],
      ]) {
        await input.press(button(rain, verb));
        await input.press(field(dialog, answer));
        await input.press(button(dialog, "Confirm the answer"));
        await shown(rain.locator(".badge"), badge);
      }
      await input.press(button(page, "Close all"));
      await input.press(button(dialog, "Close them for good"));
      await shown(page.locator(".meta"), "Closed");
    });
    const { indicators, liquidity } = await market.read();
    assert.ok(liquidity > market.liquidity);
    assert.deepEqual([indicators[0].outcome, indicators.at(-1).title], ["NA", "Hail?"]);
  });
}

test("every example's file opens from the page with its questions", async () => {
  const folder = join(checkout, "examples/markets");
  await visit({ account: await server.signUp() }, async (page) => {
    for (const name of readdirSync(folder)) {
      await page.goto("/create");
      await page.getByLabel("Upload a CSV file").setInputFiles(join(folder, name));
      const [added] = /\d+ questions/.exec(await page.getByText(/^Added/).textContent());
      await field(page, "Put up").fill("100");
      await button(page, "Open the market").click();
      await card(page, added).waitFor();
    }
  });
});
