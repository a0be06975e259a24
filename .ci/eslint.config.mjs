// The files of a folder are joined into one script, after the shared ones. So each may use what
// another of its folder declares, or a shared one.

import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const SHARED = "dealer/crates/report/src/html/script/shared";
const FOLDERS = [SHARED, "dealer/crates/report/src/html/script", "dealer/crates/web/src/page/script"];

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

function readScript(folder, name) {
  const text = readFileSync(`${folder}/${name}`, "utf8");
  const declared = [...text.matchAll(/^(?:const|let|class|(?:async )?function) (\w+)/gm)].map((match) => match[1]);
  return { folder, path: `${folder}/${name}`, declared, words: new Set(text.match(/\w+/g)) };
}

const scripts = FOLDERS.flatMap((folder) =>
  readdirSync(folder).filter((name) => name.endsWith(".js")).map((name) => readScript(folder, name)));

const sees = (user, source) => user !== source && [SHARED, user.folder].includes(source.folder);

function partOfOneScript(script) {
  const shared = scripts.filter((other) => sees(script, other)).flatMap((other) => other.declared).map((name) => [name, "readonly"]);
  const usedElsewhere = script.declared.filter((name) => scripts.some((other) => sees(other, script) && other.words.has(name)));
  return {
    files: [script.path],
    languageOptions: { sourceType: "script", globals: Object.fromEntries(shared) },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: `^(${usedElsewhere.join("|")})$` }] },
  };
}

export default [{ languageOptions: { globals: globals.browser }, rules }, ...scripts.map(partOfOneScript)];
