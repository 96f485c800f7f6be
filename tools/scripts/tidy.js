// usage: node tidy.js BUILD_FOLDER FILES
//
// clang-tidy spends nearly all its time in library headers, so each folder is checked as one
// translation unit. Its files are pasted in, not included: some checks see only the main file.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

import { capture, onEveryCore } from "./pool.js";

const [buildFolder, ...files] = process.argv.slice(2);
const unitFolder = resolve(buildFolder, "lint");
const entries = JSON.parse(readFileSync(join(buildFolder, "compile_commands.json"), "utf8"));

// The flags that each source is compiled with. A unity build lists only its own generated files.
const flagsBySource = new Map();
for (const { file, command } of entries) {
  const flags = command.replace(/^\S+ /, "").replace(/ -o \S+ -c \S+$/, "");
  const members = file.includes("/Unity/")
    ? [...readFileSync(file, "utf8").matchAll(/#include "(.*)"/g)].map((match) => match[1])
    : [file];
  for (const member of members) flagsBySource.set(relative(".", member), flags);
}

// A header, or a source outside the build, takes the flags of the nearest source.
function flagsOf(file) {
  if (flagsBySource.has(file)) return flagsBySource.get(file);
  for (let folder = dirname(file); folder !== "."; folder = dirname(folder)) {
    const near = [...flagsBySource.keys()].find((source) => source.startsWith(`${folder}/`));
    if (near) return flagsBySource.get(near);
  }
  return flagsBySource.get("tools/cli/main.cpp");
}

// Highway includes such a file again for each instruction set. The others are entry points.
const standsAlone = (text) => /foreach_target\.h|\/src\.hpp>|^int main\(|LLVMFuzzer/m.test(text);

function gatherUnits() {
  const units = new Map();
  // A folder's headers follow its sources. `-inl.h` headers are checked where they are included.
  const ordered = [...files].sort((a, b) => a.endsWith(".h") - b.endsWith(".h"));
  for (const file of ordered.filter((name) => !name.endsWith("-inl.h"))) {
    const text = file.endsWith(".h") ? `#include "${file}"` : readFileSync(file, "utf8");
    const alone = standsAlone(text);
    const name = alone ? file : dirname(file);
    if (!units.has(name)) units.set(name, { name, alone, flags: flagsOf(file), parts: [] });
    units.get(name).parts.push({ file, lines: text.split("\n") });
  }
  return [...units.values()];
}

function writeUnit(unit) {
  unit.path = resolve(unit.name);
  if (!unit.alone) {
    unit.path = join(unitFolder, `${unit.name.replaceAll("/", "-")}.cpp`);
    writeFileSync(unit.path, `${unit.parts.flatMap((part) => part.lines).join("\n")}\n`);
  }
  const command = `clang++ ${unit.flags} -DHWY_COMPILE_ONLY_STATIC -Wno-error -c ${unit.path}`;
  return { directory: resolve(buildFolder), file: unit.path, command };
}

function placeIn(unit, line) {
  for (const { file, lines } of unit.parts) {
    if (line <= lines.length) return `${file}:${line}`;
    line -= lines.length;
  }
  return unit.name;
}

const units = gatherUnits().sort((a, b) => b.parts.length - a.parts.length);
mkdirSync(unitFolder, { recursive: true });
writeFileSync(join(unitFolder, "compile_commands.json"), JSON.stringify(units.map(writeUnit)));

await onEveryCore(units, async (unit) => {
  const { ok, output, seconds } = await capture("clang-tidy-19", [
    "--quiet",
    "--config-file=.clang-tidy",
    `--header-filter=^${resolve(".")}/(api|engine|examples|storage|tests|tools)/`,
    `-p=${unitFolder}`,
    unit.path,
  ]);
  console.log(`clang-tidy ${unit.name}: ${ok ? "ok" : "FAILED"} (${seconds} s)`);
  if (ok) return;
  process.exitCode = 1;
  const located = output.replace(/^([^\n:]+):(\d+)/gm, (place, path, line) =>
    path === unit.path ? placeIn(unit, Number(line)) : place,
  );
  console.log(located);
});
