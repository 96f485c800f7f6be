// Writes the C++ file that holds the web app, the OpenAPI document and its reference page.
// Usage: node api/pages/embed.mjs WEB_FOLDER OUT.cpp
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { specification } from "../../schema/openapi.mjs";
import { referencePage } from "./reference.mjs";

const [webFolder, output] = process.argv.slice(2);

function filesBelow(path) {
  return readdirSync(join(webFolder, path), { withFileTypes: true }).flatMap((entry) => {
    const inner = `${path}/${entry.name}`;
    return entry.isDirectory()
      ? filesBelow(inner)
      : [[inner, readFileSync(join(webFolder, inner))]];
  });
}

function literal(content) {
  const bytes = Buffer.from(content);
  const octal = (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `{"${bytes.toString("latin1").replace(/[^ -~]|["\\?]/g, octal)}", ${bytes.length}}`;
}

const files = [
  ...filesBelow(""),
  ["/v1/openapi.json", JSON.stringify(specification)],
  ["/v1/reference.html", referencePage],
  ["/reference.css", readFileSync(new URL("reference.css", import.meta.url))],
];

writeFileSync(
  output,
  `#include "api/pages/embedded.h"

std::span<const lavex::api::EmbeddedFile> lavex::api::embeddedFiles() {
  static constexpr EmbeddedFile kFiles[] = {
${files.map(([path, content]) => `{${literal(path)}, ${literal(content)}},`).join("\n")}
  };
  return kFiles;
}
`,
);
