// No name can pass for another, and every script can be written.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  bet,
  fourQuestions,
  openMarket,
  password,
  serviceKeyClient,
  sharedApi,
} from "./harness.js";

const server = await sharedApi({ admin: true });
const platform = await serviceKeyClient(server);
const open = (name) => platform.post("/v1/accounts", { name });

test("names that read the same are one name", async () => {
  for (const [name, ...twins] of [
    ["Émile Zola", "émile zola", "E\u0301mile Zola", "Émile  Zola", "Émile\u00a0Zola"],
    ["Straße", "STRASSE"],
    ["Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"],
    ["Иван", "иван"],
    ["fish", "ﬁsh", "ＦＩＳＨ", "𝐟𝐢𝐬𝐡"],
    ["I ❤ odds", "I ❤\ufe0f odds"],
  ]) {
    assert.equal((await open(name)).name, name);
    for (const twin of twins) await assert.rejects(open(twin), { code: "nameTaken" }, twin);
  }
  await open("Emile Zola");
});

test("a name is found however its letters are cased or composed", async () => {
  const { id } = await server.signUp("Zoë Ågren");
  const given = { name: "ZOE\u0308 åGREN", password };
  assert.equal((await server.anonymous.post("/v1/session", given, { "X-Lavex-Page": "1" })).id, id);
  for (const start of ["zo", "ZOË å"]) {
    const { items } = await server.admin.get(`/v1/accounts?name=${encodeURIComponent(start)}`);
    assert.deepEqual(
      items.map((account) => account.id),
      [id],
    );
  }
});

test("invisible characters and mixed alphabets are refused by name", async () => {
  for (const code of [
    "200B",
    "200D",
    "00AD",
    "202E",
    "2028",
    "3164",
    "2800",
    "FEFF",
    "0085",
    "E000",
  ]) {
    const name = `a${String.fromCodePoint(parseInt(code, 16))}da`;
    await assert.rejects(open(name), { field: "name", message: new RegExp(`U\\+${code}`) });
  }
  await assert.rejects(open("\u0430dmin"), /mix Cyrillic and Latin letters/);
  await assert.rejects(open("ada\u3000"), /start or end with a space/);
  for (const name of ["علی\u200cرضا", "山田\u3000太郎", "Иван Smith", "👩\u200d🔬", "श्रीराम"]) {
    assert.equal((await open(name)).name, name);
  }
});

test("titles, levels and scenarios follow suit", async () => {
  await assert.rejects(openMarket(platform, { title: "\u200b\u00a0" }), { field: "title" });
  const answers = { kind: "ordered", levels: ["Calm", "Gale", "GALE"] };
  await assert.rejects(
    platform.post("/v1/questions", { title: "Wind", answers }),
    /must all differ/,
  );

  const market = await openMarket(platform, {
    latent: { kind: "classes", classes: ["Holds", "Falls"].map((name) => ({ name, weight: 0.5 })) },
    indicators: fourQuestions.map(({ title }) => ({ title, probabilities: [0.8, 0.3] })),
  });
  const indicators = [{ index: 1, probability: 0.1 }];
  for (const name of ["HOLDS", "Hol\u200bds", "H\u043elds"]) {
    const move = { kind: "scenario", name, parent: 0, weight: 0.2, indicators };
    await assert.rejects(bet(platform, market, move), { field: "move.name" }, name);
  }
});
