import { mkdirSync, writeFileSync } from "node:fs";

export async function buildBoard() {
  mkdirSync("dist/board", { recursive: true });
  writeFileSync("dist/board/index.html", "<!doctype html><title>Vouch</title>");
  return { inputs: {} };
}
