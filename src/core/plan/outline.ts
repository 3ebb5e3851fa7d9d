// Decides which headings and list items of a plan are tasks, and what text is whose.

import { type Block, blocksOf } from "../../util/markdown/blocks.ts";
import { splitFrontMatter } from "../../util/markdown/markdown.ts";
import { grouped } from "../../util/text/text.ts";
import { namesPlan, namesToDoList, type Role, roleOf } from "./headings.ts";
import { withEnglishNames } from "./languages.ts";
import { type List, type Node, nodeOf, PassageReader } from "./passage-reader.ts";
import { type Mark, readTitle } from "./title.ts";

export interface Part extends Pick<Node, "id" | "title" | "labels" | "criteria" | "needs" | "first" | "last"> {
  body: string;
  mark: Mark;
  parent: number | null;
  isHeading: boolean;
  /** Whether it has only its parent's mark. */
  isMarkInherited: boolean;
}

export interface Outline {
  parts: Part[];
  dependencyLines: string[];
  /** The headings whose lists may be work, but are neither tasks nor part of one. */
  passedOver: Pick<Node, "title" | "first">[];
}

interface Section {
  heading: Node;
  depth: number;
  role: Role | undefined;
  blocks: Block[];
  sections: Section[];
}

/**
 * What counts as a task beside boxes and headings such as "Phase 1". Each is tried only if those before it find nothing,
 * so that in a plan with steps or checklists, other bullets are detail.
 */
const READINGS = ["steps", "bullets", "headings"] as const;

type Reading = (typeof READINGS)[number];

const isNamedWork = ({ id }: Node) => /^\p{L}/u.test(withEnglishNames(id ?? ""));

/** The steps of such a heading are its description. */
const isOneTask = ({ id }: Node) => /^(?:task|step|t-?\d|\d)/i.test(withEnglishNames(id ?? ""));

const anyOf = (nodes: Node[], test: (node: Node) => boolean): boolean =>
  nodes.some((node) => test(node) || anyOf(node.children, test));

/** A few boxes among plain bullets make no checklist. */
function hasChecklist(nodes: Node[]): boolean {
  const items = nodes.filter(({ isHeading, hasBox }) => hasBox || !isHeading);
  return (items.length > 0 && items.every(({ hasBox }) => hasBox)) || nodes.some((node) => hasChecklist(node.children));
}

export function outlineOf(text: string, name: string): Outline {
  const { content } = splitFrontMatter(text);
  const markdown = text.slice(0, text.length - content.length).replace(/[^\n]/g, "") + content;
  const lines = markdown.split("\n");
  const top = sectionsOf(blocksOf(markdown));
  const names = [top.heading.title, name.replace(/^.*\//, "")];
  const isPlan = names.some(namesPlan);
  const isToDoList = names.some(namesToDoList) && !hasNamedWork(top);
  for (const reading of isPlan ? READINGS : READINGS.slice(0, 1)) {
    const found: Omit<Outline, "parts"> = { dependencyLines: [], passedOver: [] };
    const nodes = tasksOf(top, { lines, reading, isPlan, isToDoList, ...found });
    const isFound =
      reading === "steps" && isPlan ? hasChecklist(nodes) || anyOf(nodes, ({ id }) => id !== null) : nodes.length > 0;
    if (isFound) return { parts: flattened(withoutEchoes(withoutSummary(nodes))), ...found };
  }
  return { parts: [], dependencyLines: [], passedOver: [] };
}

const hasLists = ({ blocks, sections }: Section): boolean =>
  blocks.some(({ type }) => type === "list") || sections.some((one) => !one.role && hasLists(one));

const hasNamedWork = ({ heading, sections }: Section): boolean => isNamedWork(heading) || sections.some(hasNamedWork);

/** The section that is returned is the document, under its title if it has one. */
function sectionsOf(blocks: Block[]): Section {
  const top: Section = { heading: nodeOf(readTitle(""), 0, 0), depth: 0, role: undefined, blocks: [], sections: [] };
  const open = [top];
  for (const block of blocks) {
    if (block.type !== "heading") open.at(-1)?.blocks.push(block);
    else {
      while ((open.at(-1) as Section).depth >= block.depth) open.pop();
      const heading = { ...nodeOf(readTitle(block.text), block.first, block.last), isHeading: true };
      const role = isNamedWork(heading) || heading.hasBox ? undefined : roleOf(heading.title);
      const section: Section = { heading, depth: block.depth, role, blocks: [], sections: [] };
      open.at(-1)?.sections.push(section);
      open.push(section);
    }
    if (block.type !== "rule") for (const { heading } of open) heading.last = block.last;
  }
  const [first, ...others] = top.sections;
  if (first?.depth !== 1 || isNamedWork(first.heading)) return top;
  if (!others.every(({ heading, role }) => role || isNamedWork(heading))) return top;
  first.heading.last = top.heading.last;
  return {
    ...first,
    role: undefined,
    blocks: [...top.blocks, ...first.blocks],
    sections: [...first.sections, ...others],
  };
}

interface Document extends Omit<Outline, "parts"> {
  lines: string[];
  reading: Reading;
  isPlan: boolean;
  /** There, plain bullets are tasks although another section has a checklist. */
  isToDoList: boolean;
}

/** A section is asked about once for each of its lists, of which it may have thousands. */
function perSection(test: (section: Section) => boolean): (section: Section) => boolean {
  const known = new Map<Section, boolean>();
  return (section) => known.get(section) ?? (known.set(section, test(section)).get(section) as boolean);
}

function tasksOf(top: Section, { lines, reading, isPlan, isToDoList, dependencyLines, passedOver }: Document): Node[] {
  const reader = new PassageReader(lines);

  const hasBoxes = perSection(
    ({ blocks, sections }): boolean =>
      blocks.some((block) => reader.hasBoxes(block)) ||
      sections.some((one) => one.role !== "criteria" && hasBoxes(one)),
  );
  const hasSteps = perSection(({ blocks }) => blocks.some((block) => block.type === "list" && block.isOrdered));

  const isAllTables = isPlan && !hasBoxes(top) && !hasNamedWork(top);

  /** Of the headings 2.1 to 2.4, those without boxes are as much work as those with. */
  const hasNumberedWork = ({ sections }: Section) =>
    sections.some((one) => !one.role && one.heading.id?.includes(".") && hasBoxes(one));

  function takesList(section: Section, list: List): boolean {
    const { heading, role, sections } = section;
    const { isOrdered } = list;
    if (isOneTask(heading) || sections.some((one) => isNamedWork(one.heading))) return false;
    if (reader.hasOwnBoxes(list)) return isOrdered || isPlan || isNamedWork(heading) || role === "list";
    // Plain bullets beside a checklist or numbered steps are detail.
    if (reading === "steps" && !isOrdered && (hasSteps(section) || hasBoxes(section))) return false;
    if (isNamedWork(heading) || role === "list") return true;
    if (heading === top.heading)
      return isPlan && (reading !== "steps" || (isOrdered && sections.every((one) => one.role || hasBoxes(one))));
    return role === "finished" ? isPlan : reading === "bullets" || (isToDoList && !hasBoxes(section));
  }

  /** Beside checklists or headings of tasks, a table only sums them up. */
  const takesTables = (section: Section) =>
    !isOneTask(section.heading) &&
    (isNamedWork(section.heading) ? !hasBoxes(section) && section.sections.length === 0 : isAllTables);

  /** Adds what the section says to `owner`, the nearest heading above it that may be a task. */
  function visit(section: Section, owner: Node, above: Role | undefined, isAmongWork = false): void {
    const { heading, blocks, sections } = section;
    const isAside = (role: Role | undefined) => role === "prose" || role === "dependencies";
    const isMuted = above === "criteria" || above === "example";
    // A phase with a checklist is work wherever it stands.
    const isWork = isNamedWork(heading) && blocks.some((block) => reader.hasBoxes(block));
    const role = isMuted || (isAside(above) && !isWork && section.role !== "dependencies") ? above : section.role;
    const isOwned = owner !== top.heading;
    if (role === "example") return;
    if (role === "criteria") reader.readCriteria(blocks, owner);
    if (role === "dependencies") {
      const stated = reader.statements(blocks);
      if (isOwned) owner.needs.push(...stated);
      dependencyLines.push(...stated);
    }
    const node = { ...heading, children: [], body: [], criteria: [], needs: [...heading.needs] } as Node;
    if (role !== "criteria") {
      const isDetail = isAside(role) || (isOwned && isOneTask(owner));
      const rest = !isDetail && takesTables(section) ? reader.readTables(blocks, node) : blocks;
      reader.read(rest, node, (list) => !isDetail && takesList(section, list));
    }
    if (role === "finished") for (const child of node.children) child.mark ??= "done";
    if (above === "finished") node.mark ??= "done";
    const isWorkBelow = hasNumberedWork(section);
    if (!role) for (const inner of sections) visit(inner, node, undefined, isWorkBelow);

    const isNumberedStep =
      heading.id !== null && (isAmongWork || above === "list" || (isNamedWork(owner) && !isOneTask(owner)));
    const isTask =
      !role &&
      (node.children.length + node.criteria.length > 0 ||
        heading.hasBox ||
        isNamedWork(heading) ||
        isNumberedStep ||
        reading === "headings");
    if (isTask && node.title) owner.children.push(node);
    else {
      if (!role && !isOwned && hasLists(section)) passedOver.push(heading);
      for (const child of node.children) child.needs.push(...heading.needs);
      owner.children.push(...node.children);
      if (isOwned || !role) owner.criteria.push(...node.criteria);
      if (isOwned && node.body.length > 0) owner.body.push("", lines[heading.first] as string, ...node.body);
    }
    if (role) for (const inner of sections) visit(inner, owner, role);
  }

  const root = Object.assign(top.heading, { children: [], body: [], criteria: [], needs: [] }) as Node;
  reader.read(isAllTables ? reader.readTables(top.blocks, root) : top.blocks, root, (list) => takesList(top, list));
  const isWorkBelow = hasNumberedWork(top);
  for (const section of top.sections) visit(section, root, undefined, isWorkBelow);
  // The title is a task only if the whole plan has criteria, which need one.
  const needsRoot = root.criteria.length > 0 && root.children.length > 0;
  return needsRoot ? [{ ...root, title: root.title || "The whole plan" }] : root.children;
}

/** A checklist of the phases that headings go on to describe only ticks those. */
function withoutSummary(nodes: Node[]): Node[] {
  const all = (some: Node[]): Node[] => some.flatMap((node) => [node, ...all(node.children)]);
  const headings = grouped(
    all(nodes).filter((node) => node.isHeading && isNamedWork(node)),
    ({ id }) => id,
  );
  const kept = (some: Node[]): Node[] =>
    some.filter((node) => {
      const { id, title, mark, hasBox, isHeading, children } = node;
      node.children = kept(children);
      const isLine = hasBox && !isHeading && children.length === 0;
      const detail = isLine && headings(id).find((heading) => title.startsWith(heading.title));
      if (detail && mark === "done") detail.mark ??= mark;
      return !detail && (hasBox || id !== null || children.length === 0 || node.children.length > 0);
    });
  return kept(nodes);
}

/** A heading above a single box with the same words is that box's task. */
function withoutEchoes(nodes: Node[]): Node[] {
  return nodes.map((node) => {
    const children = withoutEchoes(node.children);
    const [box, ...others] = node.isHeading ? nested(children) : [];
    if (!box || others.length > 0 || box.title !== node.title)
      return { ...node, children: box ? [box, ...others] : children };
    return {
      ...box,
      id: box.id ?? node.id,
      first: node.first,
      last: node.last,
      body: [...node.body, ...box.body],
      criteria: [...node.criteria, ...box.criteria],
      needs: [...node.needs, ...box.needs],
    };
  });
}

/** Lists each task before its subtasks. A task without a mark of its own takes its parent's, or else its subtasks'. */
function flattened(nodes: Node[]): Part[] {
  const parts: Part[] = [];
  let lastOpen = -1;
  function add(node: Node, parent: number | null, inherited: Mark | undefined): Part {
    const { id, title, labels, criteria, needs, first, last, isHeading } = node;
    // A checkpoint's tick is an ornament while work before it, under the same parent, is open.
    const isEarly = isHeading && !node.hasBox && /^checkpoint\b/i.test(title) && lastOpen > (parent ?? -1);
    const own = isEarly && node.mark === "done" ? undefined : node.mark;
    const mark = own ?? (inherited === "done" || inherited === "cancelled" ? inherited : undefined);
    const body = node.body
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim();
    const part: Part = {
      id,
      title,
      labels,
      criteria,
      needs,
      first,
      last,
      isHeading,
      body,
      parent,
      mark: mark ?? "open",
      isMarkInherited: mark !== own,
    };
    const position = parts.push(part) - 1;
    if (mark === "open" && !labels.includes("optional")) lastOpen = position;
    const children = nested(node.children).map((child) => add(child, position, mark));
    const required = children.filter((child) => !child.labels.includes("optional") && child.mark !== "cancelled");
    if (!mark && required.length > 0 && required.every((child) => child.mark === "done")) part.mark = "done";
    part.last = Math.max(last, children.at(-1)?.last ?? 0);
    return part;
  }
  for (const node of nested(nodes)) add(node, null, undefined);
  return parts;
}

/** Kiro may write 3.1 at the level of 3. */
function nested(nodes: Node[]): Node[] {
  const open: Node[] = [];
  return nodes.filter((node) => {
    while (open.length > 0 && !node.id?.startsWith(`${open.at(-1)?.id}.`)) open.pop();
    open.at(-1)?.children.push(node);
    return open.push(node) === 1;
  });
}
