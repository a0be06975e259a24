// The switch between light and dark.

import { element } from "shared/dom.js";
import { store, stored } from "shared/navigation.js";

export function startThemeSwitch() {
  const { style } = document.documentElement;
  style.colorScheme = stored("localStorage", "theme") ?? "";
  element("#theme").addEventListener("click", () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    store("localStorage", "theme", style.colorScheme);
  });
}
