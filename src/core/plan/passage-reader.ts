// Sorts the text under a heading or list item into subtasks, criteria, dependencies and description.

import type { Block, ListItem } from "../../util/markdown/blocks.ts";
import { takeNeeds } from "./dependencies.ts";
import { diagramStatements } from "./diagram.ts";
import { roleOf } from "./headings.ts";
import { translationsOf } from "./languages.ts";
import { taskRows } from "./table.ts";
import { BOX, markNamed, opensWithSign, readTitle, type Title, withoutBullet, withoutEmphasis } from "./title.ts";

export interface Node extends Title {
  first: number;
  last: number;
  isHeading: boolean;
  body: string[];
  criteria: string[];
  /** The words that name what it depends on. */
  needs: string[];
  children: Node[];
}

export type List = Extract<Block, { type: "list" }>;

export function nodeOf(title: Title, first: number, last: number): Node {
  const { rest, needs } = takeNeeds(title.title);
  const lists = { body: [], criteria: [], needs, children: [] };
  return { ...title, title: rest || title.title, first, last, isHeading: false, ...lists };
}

/** Splits "**Done when:** it builds" into its label and value. A line that is all bold or a known name is a label too. */
function labelled(line: string): { label: string; value: string } | undefined {
  const text = withoutEmphasis(line);
  const [, label, value = ""] = /^([^:：`]{1,60})(?::[_*]?(?:\s+|$)|：\s*)(.*)$/.exec(text) ?? [];
  if (label) return { label, value };
  return /^\s*\*\*[^*]+\*\*\s*$/.test(line) || roleOf(text) === "criteria" ? { label: text, value: "" } : undefined;
}

const NEEDS = new RegExp(
  `^[_*]?(?:depends(?: ?on| upon)?|dependenc(?:y|ies)|deps|blocked by|requires|prerequisites?|after|${translationsOf("dependsOn")}|${translationsOf("dependencies")}) ?$`,
  "iu",
);

export class PassageReader {
  readonly #lines: string[];

  constructor(lines: string[]) {
    this.#lines = lines;
  }

  hasBoxes(block: Block): boolean {
    if (block.type !== "list") return false;
    return block.items.some((item) => BOX.test(this.#lead(item)) || item.blocks.some((one) => this.hasBoxes(one)));
  }

  hasOwnBoxes({ items }: List): boolean {
    return items.some((item) => BOX.test(this.#lead(item)));
  }

  /** `takesList` says whether a list's items are tasks although they have no boxes. */
  read(blocks: Block[], node: Node, takesList: (list: List) => boolean, indent = 0): void {
    let [owner, label]: [Node, string | undefined] = [node, undefined];
    let hasList = false;
    for (const block of blocks) {
      const role = label === undefined ? undefined : roleOf(label);
      if (block.type === "rule" || (block.type === "html" && /^\s*<(!--|\/?details)/.test(this.#line(block.first))))
        continue;
      if (block.type === "list" && role === "criteria") this.readCriteria([block], node);
      else if (block.type === "list" && role !== "example") {
        if (label !== undefined && NEEDS.test(label)) node.needs.push(...this.statements([block]));
        // A list under a label such as "Files:" is detail, and so are a phase's further lists.
        const areTasks =
          (role === "list" || (!(node.id && hasList) && (label === undefined || label.split(" ").length > 4))) &&
          takesList(block);
        hasList = true;
        if (areTasks || this.hasBoxes(block)) owner = node;
        owner.body.push("");
        const isChecklist = this.hasOwnBoxes(block);
        for (const item of block.items)
          this.#readItem(item, owner, areTasks || (isChecklist && opensWithSign(this.#lead(item))), indent);
        // What follows "- [ ] Step 2" is that step's, although it is not indented.
        const last = node.children.at(-1);
        if (last?.last === block.last && /^step/i.test(last.id ?? "")) owner = last;
      } else if (block.type === "paragraph") {
        owner.body.push("");
        for (let at = block.first; at <= block.last; at++) this.#readLine(at, owner, indent);
      } else owner.body.push("", ...this.#text(block.first, block.last, indent));
      if (owner !== node) owner.last = block.last;
      const ending = block.type === "paragraph" ? labelled(this.#line(block.last)) : undefined;
      label = ending?.value === "" ? ending.label : undefined;
    }
  }

  /** Takes the tables of tasks, and returns the other blocks. */
  readTables(blocks: Block[], owner: Node): Block[] {
    return blocks.filter((block) => {
      const rows = block.type === "table" ? taskRows(block.rows) : undefined;
      for (const [at, { title, fields }] of rows?.entries() ?? []) {
        const line = block.first + 2 + at;
        const node = nodeOf(title, line, line);
        for (const field of fields) if (!this.#takeField(field, node)) node.body.push(`- ${field}`);
        if (node.title) owner.children.push(node);
      }
      return !rows;
    });
  }

  readCriteria(blocks: Block[], node: Node): void {
    const hasList = blocks.some(({ type }) => type === "list");
    for (const block of blocks)
      if (block.type === "list")
        for (const item of block.items) {
          const lead = withoutEmphasis(this.#lead(item).replace(BOX, ""));
          if (lead && !(lead.endsWith(":") && item.blocks.length > 0)) node.criteria.push(lead);
          this.readCriteria(item.blocks, node);
        }
      else if (block.type === "paragraph" && !hasList)
        node.criteria.push(withoutEmphasis(this.#text(block.first, block.last).join(" ")));
      else if (block.type === "table" || block.type === "other")
        node.body.push("", ...this.#text(block.first, block.last));
    node.criteria = node.criteria.filter(Boolean);
  }

  /** The lines of a section on dependencies. A table's row is put as a sentence. */
  statements(blocks: Block[]): string[] {
    return blocks.flatMap((block) => {
      if (block.type === "paragraph") return this.#text(block.first, block.last).map(withoutEmphasis);
      if (block.type === "list")
        return block.items.flatMap((item) => [withoutEmphasis(this.#lead(item)), ...this.statements(item.blocks)]);
      if (block.type === "other" && /^\s*(?:```|~~~)/.test(this.#line(block.first)))
        return diagramStatements(this.#text(block.first + 1, block.last - 1));
      if (block.type !== "table") return [];
      const [header = [], ...rows] = block.rows.map((row) => row.map(withoutEmphasis));
      const column = header.findIndex((name) => NEEDS.test(name));
      const kind = /^(?:phase|task|step)$/i.test(header[0] ?? "") ? `${header[0]} ` : "";
      const named = (cell = "") => cell.replace(/^(?=\d)/, kind);
      return column > 0 ? rows.map((row) => `${named(row[0])}: depends on ${named(row[column])}`) : [];
    });
  }

  #readItem(item: ListItem, owner: Node, isTask: boolean, indent: number): void {
    const lead = this.#lead(item);
    const { label = lead, value = "" } = labelled(lead.replace(BOX, "")) ?? {};
    const role = item.blocks.length > 0 && value === "" ? roleOf(label) : undefined;
    const hasTasks = item.blocks.some((block) => this.hasBoxes(block));
    const inner = this.#line(item.first).length - withoutBullet(this.#line(item.first)).length;
    if (role === "criteria" && !(BOX.test(lead) && label.split(" ").length > 3)) this.readCriteria(item.blocks, owner);
    else if (role === "list" && hasTasks && !BOX.test(lead)) this.read(item.blocks, owner, () => false, inner);
    else if (BOX.test(lead) || hasTasks || (isTask && !this.#isField(label, value))) this.#readTask(item, owner, inner);
    else if (item.blocks.length > 0 || !this.#takeField(lead, owner))
      owner.body.push(...this.#text(item.first, item.last, indent));
  }

  #readTask({ first, last, leadEnd, blocks }: ListItem, owner: Node, indent: number): void {
    // A title goes on in the next line, unless that has a label of its own.
    let end = first;
    while (end < leadEnd && !labelled(this.#line(end + 1)) && !BOX.test(this.#line(end + 1).trim())) end++;
    const node = nodeOf(readTitle(this.#lead({ first, leadEnd: end })), first, last);
    node.id ??= /^\s*(\d+)[.)]/.exec(this.#line(first))?.[1] ?? null;
    const rest: Block[] = end < leadEnd ? [{ type: "paragraph", first: end + 1, last: leadEnd }] : [];
    this.read([...rest, ...blocks], node, () => false, indent);
    owner.children.push(...(node.title ? [node] : node.children));
  }

  #readLine(at: number, owner: Node, indent: number): void {
    const line = this.#line(at).trim();
    const title = BOX.test(line) ? readTitle(line) : undefined;
    if (title?.title) owner.children.push(nodeOf(title, at, at));
    else if (!this.#takeField(line, owner)) owner.body.push(...this.#text(at, at, indent));
  }

  #isField = (label: string, value: string) =>
    value !== "" &&
    (roleOf(label) === "criteria" || NEEDS.test(label) || /^(?:status|goal|priority|files?)$/i.test(label));

  /** Takes what a line says of criteria, dependencies or status, and returns whether that is all that it says. */
  #takeField(line: string, owner: Node): boolean {
    const { label = "", value = "" } = labelled(line) ?? {};
    if (roleOf(label) === "criteria") {
      if (value) owner.criteria.push(value);
      return true;
    }
    const mark = /^status$/i.test(label) ? markNamed(value) : undefined;
    if (mark) {
      owner.mark ??= mark;
      return true;
    }
    const said = NEEDS.test(label) ? `depends on ${value}` : withoutEmphasis(line);
    const { rest, needs } = takeNeeds(/^[_*]?blocks$/i.test(label) ? `(blocks ${value.replace(/\.$/, "")})` : said);
    // "Requires:" and "Dependencies:" often name packages, so only these labels must name a task.
    const namesTask = /depends|blocked/i.test(label);
    if (NEEDS.test(label) && needs.length === 0) owner.needs.push(namesTask ? said : value);
    owner.needs.push(...needs);
    return needs.length > 0 && !/\p{L}/u.test(rest);
  }

  #line(at: number): string {
    return this.#lines[at] ?? "";
  }

  #lead({ first, leadEnd }: Pick<ListItem, "first" | "leadEnd">): string {
    return withoutBullet(this.#text(first, leadEnd).join(" "));
  }

  #text(first: number, last: number, indent = 0): string[] {
    const margin = new RegExp(`^[ \\t]{0,${indent}}`);
    return this.#lines.slice(first, last + 1).map((line) => line.replace(margin, "").trimEnd());
  }
}
