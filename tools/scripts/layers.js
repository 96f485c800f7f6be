// usage: node layers.js FILES
//
// Fails if a C++ file includes a header from a later layer than its own.
import { readFileSync } from "node:fs";

// A file's layer is the longest of these folders that holds it.
const layers = [
  "engine/core",
  "engine/numeric",
  "engine/model",
  "engine/collateral/bounds",
  "engine/families/continuous",
  "engine/families/scenario",
  "engine/families/factors",
  "engine/families",
  "engine/collateral",
  "engine/collateral/netting",
  "engine/analysis",
  "engine/position",
  "engine/exchange",
  "engine/scoring",
  "engine",
  "storage/sql",
  "storage",
  "api/json",
  "api/log",
  "api/files",
  "api/http",
  "api/guard",
  "api/service",
  "api/manifold",
  "api/oidc",
  "api/wire",
  "api/pages",
  "api/calc",
  "api/stream",
  "api/app",
  "api/routes",
  "tools/terminal",
  "tools/modelling",
  "tools/cli/client",
  "tools/cli",
  "tools/bench/workload",
  "tools/bench",
  "examples",
  "tests",
];

function layerOf(path) {
  const holders = layers.filter((folder) => path.startsWith(`${folder}/`));
  if (holders.length === 0) throw new Error(`${path} is in no layer of tools/scripts/layers.js`);
  return layers.indexOf(holders.reduce((a, b) => (a.length > b.length ? a : b)));
}

for (const file of process.argv.slice(2)) {
  const own = layerOf(file);
  for (const [, header] of readFileSync(file, "utf8").matchAll(/^#include "(.*\/.*)"/gm)) {
    if (layerOf(header) <= own) continue;
    console.error(`${file} includes ${header}, which is above its layer, ${layers[own]}`);
    process.exitCode = 1;
  }
}
