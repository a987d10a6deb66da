import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", "build/", "pocketsim-results/"] },
  js.configs.recommended,
  { files: ["simulator/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**/*.mjs"], languageOptions: { globals: globals.node } },
];
