// The report's files are joined into one script, so each may use what another declares.

import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const FOLDER = "dealer/crates/report/src/html/script";

const rules = {
  ...js.configs.recommended.rules,
  "array-callback-return": "error",
  eqeqeq: "error",
  "no-eval": "error",
  "no-implied-eval": "error",
  "no-var": "error",
  "prefer-const": ["error", { destructuring: "all" }],
  // What a bot or a file says must enter a page as text.
  "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
};

const scripts = readdirSync(FOLDER).map((name) => {
  const text = readFileSync(`${FOLDER}/${name}`, "utf8");
  const declared = [...text.matchAll(/^(?:const|let|class|(?:async )?function) (\w+)/gm)].map((match) => match[1]);
  return { path: `${FOLDER}/${name}`, declared, words: new Set(text.match(/\w+/g)) };
});

function partOfOneScript(script) {
  const others = scripts.filter((other) => other !== script);
  const shared = others.flatMap((other) => other.declared).map((name) => [name, "readonly"]);
  const usedElsewhere = script.declared.filter((name) => others.some((other) => other.words.has(name)));
  return {
    files: [script.path],
    languageOptions: { sourceType: "script", globals: Object.fromEntries(shared) },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: `^(${usedElsewhere.join("|")})$` }] },
  };
}

export default [{ languageOptions: { globals: globals.browser }, rules }, ...scripts.map(partOfOneScript)];
