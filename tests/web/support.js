import { fileURLToPath } from "node:url";

import { build } from "esbuild";

/** Imports the exports of some TypeScript modules, named from `web/src/`. */
export async function importWeb(...modules) {
  const { outputFiles } = await build({
    stdin: {
      contents: modules.map((name) => `export * from "./${name}";`).join(""),
      resolveDir: fileURLToPath(new URL("../../web/src", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
