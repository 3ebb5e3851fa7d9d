// Finds the examples in doc comments that rustdoc takes for tests.

import type { CommentTests } from "../interface/language.ts";

interface Example {
  /** The indices of its opening fence and of its code, without comments and imports. */
  lines: number[];
  code: string;
  /** The words after its fence that change how it is tested. */
  tags: string[];
  /** The head of the item that it documents, or "" for a module's own docs. */
  owner: string;
}

const IDLE_TAG = /^(rust|edition\d+|standalone_crate|E\d{4})$/;
const TESTED_TAG = /^(should_panic|no_run|compile_fail)$/;

const isTested = ({ tags }: Example) => tags.every((tag) => TESTED_TAG.test(tag));

/** Each line's text if it lies in a doc comment. */
function docTextOf(lines: readonly string[]): (string | undefined)[] {
  let isInBlock = false;
  return lines.map((line) => {
    if (!isInBlock && !/^\s*\/\*[*!]/.test(line)) return /^\s*\/\/[/!](.*)/.exec(line)?.[1]?.trim();
    isInBlock = !line.includes("*/");
    return line.replace(/^\s*(\/\*[*!]|\*(?!\S))/, "").trim();
  });
}

function examplesIn(lines: readonly string[]): Example[] {
  const examples: Example[] = [];
  let unowned: Example[] = [];
  let open: Example | undefined;
  for (const [index, text] of docTextOf(lines).entries()) {
    const fence = /^(?:`{3,}|~{3,})(.*)/.exec(text ?? "");
    if (fence && !open) {
      const tags = fence[1]?.match(/[\w-]+/g)?.filter((tag) => !IDLE_TAG.test(tag)) ?? [];
      open = { lines: [index], code: "", tags, owner: "" };
      examples.push(open);
      if (!/^\s*\/\/!/.test(lines[index] ?? "")) unowned.push(open);
    } else if (fence) open = undefined;
    else if (text === undefined) {
      const head = /^\s*(\w[^(<{=;]*)/.exec(lines[index] ?? "")?.[1];
      if (!head) continue;
      for (const example of unowned) example.owner = head.trim();
      [unowned, open] = [[], undefined];
    } else if (open && !/^(\/\/|#? ?use |$)/.test(text)) {
      open.lines.push(index);
      open.code += text.replace(/\s/g, "");
    }
  }
  return examples;
}

const asserts = ({ code }: Example) => code.includes("assert");

/** The examples of `these` that `those` lack, as they are or with code that was edited under the same tags. */
function unpaired(these: readonly Example[], those: readonly Example[]): Example[] {
  const spare = new Set(those);
  const isUnpairedBy = (part: "code" | "owner") => (one: Example) => {
    const twin = [...spare].find((other) => other[part] === one[part] && other.tags.join() === one.tags.join());
    return !(twin && spare.delete(twin));
  };
  return these.filter(isUnpairedBy("code")).filter(isUnpairedBy("owner"));
}

/** An example that asserts nothing may be reworded or removed, as documentation. But one that stays must go on being tested. */
function switchedOff(before: readonly string[], after: readonly string[]): [number, number][] {
  const [old, now] = [examplesIn(before), examplesIn(after)];
  const marked = unpaired(now, old);
  return unpaired(old, now)
    .filter((was) => isTested(was) && !asserts(was))
    .flatMap((was): [number, number][] => {
      const is = marked.find(({ code }) => code === was.code) ?? marked.find(({ owner }) => owner === was.owner);
      return is?.tags.some((tag) => !was.tags.includes(tag)) ? [[was.lines[0] ?? 0, is.lines[0] ?? 0]] : [];
    });
}

export const docTests: CommentTests = {
  find: (lines) =>
    examplesIn(lines)
      .filter((example) => isTested(example) && asserts(example))
      .map((example) => example.lines),
  switchedOff,
  // The first line of every example is its fence, so the second tells them apart.
  openingLines: 2,
  mayGrow: true,
  reportedAs: / \(line \d+\)/,
};
