import { effect, signal } from "@preact/signals";

const KEY = "lavex.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** What the person chose, or null to follow the system. */
const chosen = signal(localStorage.getItem(KEY));
const systemIsDark = signal(system.matches);

export function isDark(): boolean {
  return chosen.value ? chosen.value === "dark" : systemIsDark.value;
}

export function switchTheme(): void {
  chosen.value = isDark() ? "light" : "dark";
  localStorage.setItem(KEY, chosen.value);
}

export function followTheme(): void {
  system.addEventListener("change", () => (systemIsDark.value = system.matches));
  effect(() => {
    document.documentElement.style.colorScheme = chosen.value ?? "";
  });
}
