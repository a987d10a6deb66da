import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", "build/", "pocketsim-results/"] },
  js.configs.recommended,
  { files: ["simulator/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    // An old iPhone must be able to run this one, to be told that it is too old.
    files: ["simulator/web/page/start.js"],
    rules: { "no-restricted-syntax": ["error", "ChainExpression", "[operator='??']", "[operator='??=']", "[operator='||=']"] },
  },
  { files: ["tests/simulator/web/safari.mjs"], languageOptions: { globals: globals.node } },
];
