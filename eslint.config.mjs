import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", "build/", "pocketsim-results/"] },
  js.configs.recommended,
  { files: ["simulator/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/simulator/web/safari.mjs"], languageOptions: { globals: globals.node } },
];
