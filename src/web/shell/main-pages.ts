import type { IconName } from "../ui/icon.tsx";

/** The board's main pages. Pressing `g` and then `key` goes to one. */
export const MAIN_PAGES: { path: string; name: string; icon: IconName; key: string }[] = [
  { path: "/", name: "Needs you", icon: "inbox", key: "i" },
  { path: "/board", name: "Board", icon: "columns", key: "b" },
  { path: "/graph", name: "Graph", icon: "graph", key: "g" },
  { path: "/talk", name: "Talk", icon: "talk", key: "t" },
  { path: "/notes", name: "Notes", icon: "note", key: "n" },
];
