// Joins the files of schema/openapi/ into one OpenAPI document.
// Usage: node schema/openapi.mjs OUT.json, or import { specification }.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";

const folder = new URL("openapi/", import.meta.url);
const methods = ["get", "post", "patch", "delete"];

export const specification = { paths: {}, components: {} };
for (const name of readdirSync(folder).sort()) {
  const { paths, components, ...rest } = parse(readFileSync(new URL(name, folder), "utf8"));
  Object.assign(specification, rest);
  Object.assign(specification.paths, paths);
  for (const [kind, entries] of Object.entries(components ?? {})) {
    specification.components[kind] = { ...specification.components[kind], ...entries };
  }
}

/** Every operation, as `{ method, path, operation }`. */
export const operations = Object.entries(specification.paths).flatMap(([path, item]) =>
  methods
    .filter((method) => item[method])
    .map((method) => ({ method, path, operation: item[method] })),
);
const parameter = (name) => ({ $ref: `#/components/parameters/${name}` });
for (const { method, operation } of operations) {
  // A route that needs no account still takes one, and a generated client sends only what is listed.
  if (operation.security) operation.security = [{}, ...specification.security];
  operation.parameters = [
    ...(operation.parameters ?? []),
    ...(method === "get" ? [] : [parameter("idempotencyKey")]),
    parameter("actingAccount"),
  ];
  operation.responses.default = { $ref: "#/components/responses/Refused" };
}

const { ErrorCode } = specification.components.schemas;
ErrorCode.enum = Object.keys(ErrorCode["x-enumDescriptions"]);

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(process.argv[2], JSON.stringify(specification));
}
