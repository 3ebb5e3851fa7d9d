import { observable } from "../data/observable.ts";
import { preferences } from "../data/storage.ts";

export const THEMES = ["system", "light", "dark"] as const;

export type Theme = (typeof THEMES)[number];

export const theme = observable<Theme>(THEMES.find((known) => known === preferences.read("theme")) ?? "system");

export function applyTheme(chosen = theme.get()): void {
  document.documentElement.dataset.theme = chosen;
  preferences.write("theme", chosen === "system" ? null : chosen);
  theme.set(chosen);
}
