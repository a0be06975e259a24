import js from "@eslint/js";
import globals from "globals";

const MARKUP_PROPERTIES = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

const rules = {
  ...js.configs.recommended.rules,
  "array-callback-return": "error",
  eqeqeq: "error",
  "no-eval": "error",
  "no-implied-eval": "error",
  "no-var": "error",
  "prefer-const": ["error", { destructuring: "all" }],
  // What a bot or a file says must enter a page as text.
  "no-restricted-properties": ["error", ...MARKUP_PROPERTIES.map((property) => ({ property }))],
};

export default [{ languageOptions: { globals: globals.browser }, rules }];
