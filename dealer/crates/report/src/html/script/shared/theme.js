// The switch between light and dark.

document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  store("localStorage", "theme", style.colorScheme);
});

document.documentElement.style.colorScheme = stored("localStorage", "theme") ?? "";
