// PHPUnit prefers a developer's own phpunit.xml, which git ignores, to the project's.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathWithin, textOrEmpty } from "../../system/files/files.ts";
import type { RunPlace } from "../interface/run-support.ts";
import { parseXml, type XmlElement } from "../interface/xml.ts";

/** In the order in which PHPUnit looks for them. */
const NAMES = ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];

/** Each path or group below an element, with what leads to it. */
function choicesOf({ name, attributes: { name: _, ...attributes }, text, children }: XmlElement): string[] {
  const head = name === "testsuites" ? "" : `${name}${JSON.stringify(Object.entries(attributes).sort())}/`;
  const inside = text ? [text.replace(/^\.\/|\/$/g, "")] : children.flatMap(choicesOf);
  return inside.map((choice) => head + choice);
}

/** What a file says of which tests run. An own copy is there to change the rest, such as a database's address. */
function selectionIn(path: string): string {
  const { attributes, children = [] } = parseXml(textOrEmpty(path)) ?? {};
  const choices = children.filter(({ name }) => /^(testsuites?|groups)$/.test(name)).flatMap(choicesOf);
  return JSON.stringify([attributes?.defaultTestSuite, choices.sort()]);
}

export function narrowingSettings({ root, cwd, argv, files }: RunPlace): string[] {
  if (/phpunit\b.* (-c|--configuration)\b/.test(argv.join(" "))) return [];
  const present = NAMES.map((name) => join(cwd, name)).filter((path) => existsSync(path));
  const [used, shared] = [present[0], present.find((path) => files.includes(pathWithin(root, path) ?? ""))];
  return used && shared && used !== shared && selectionIn(used) !== selectionIn(shared) ? [used] : [];
}
