// Bundles the web app into the folder given: its two pages, assets/, and a .gz beside each text file.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";
import MarkdownIt from "markdown-it";

const source = path.dirname(fileURLToPath(import.meta.url));
const target = path.resolve(process.argv[2] ?? "build/web");
const assets = path.join(target, "assets");

const markdown = {
  name: "markdown",
  setup(bundler) {
    bundler.onLoad({ filter: /\.md$/ }, async (file) => ({
      contents: new MarkdownIt().render(await readFile(file.path, "utf8")),
      loader: "text",
    }));
  },
};

const { outputFiles, metafile } = await build({
  absWorkingDir: source,
  entryPoints: {
    app: "src/main.tsx",
    embed: "src/embed/main.tsx",
    style: "src/styles/index.css",
    icon: "src/icon.svg",
  },
  outdir: assets,
  entryNames: "[name]-[hash]",
  chunkNames: "part-[hash]",
  assetNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "copy" },
  plugins: [markdown],
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox125", "safari17.5"],
  metafile: true,
  write: false,
  logLevel: "warning",
});

const outputs = Object.keys(metafile.outputs);
const urlOf = (output) => `/assets/${path.basename(output)}`;
const named = (prefix) => outputs.find((output) => path.basename(output).startsWith(prefix));
const template = await readFile(path.join(source, "index.html"), "utf8");

function page(name, entry) {
  const preloads = metafile.outputs[named(entry)].imports
    .filter((part) => part.kind === "import-statement")
    .map((part) => `<link rel="modulepreload" href="${urlOf(part.path)}" />`);
  const links = [
    `<link rel="icon" href="${urlOf(named("icon-"))}" />`,
    `<link rel="stylesheet" href="${urlOf(named("style-"))}" />`,
    `<script type="module" src="${urlOf(named(entry))}"></script>`,
    ...preloads,
  ];
  const contents = template.replace("<!-- assets -->", links.join(""));
  return { path: path.join(target, name), contents };
}

const files = [...outputFiles, page("index.html", "app-"), page("embed.html", "embed-")];
await rm(assets, { recursive: true, force: true });
await mkdir(assets, { recursive: true });
for (const file of files) {
  await writeFile(file.path, file.contents);
  if (!file.path.endsWith(".woff2")) {
    await writeFile(`${file.path}.gz`, gzipSync(file.contents, { level: 9 }));
  }
}
