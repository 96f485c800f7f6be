import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const unused = { argsIgnorePattern: "^_", ignoreRestSiblings: true };

export default [
  { ignores: ["build*/", "data/", "**/*.d.ts"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023 },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-unused-vars": ["error", unused],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.nodeBuiltin } },
  // Browser tests hold functions that run in the page.
  { files: ["tests/browser/**", "web/**"], languageOptions: { globals: globals.browser } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.{ts,tsx}"] })),
  { files: ["**/*.{ts,tsx}"], rules: { "@typescript-eslint/no-unused-vars": ["error", unused] } },
];
