// One made-up backlog of any size, in the formats that Vouch imports.
import { appendFileSync } from "node:fs";

/** Half are done. Every third comes after another, every fourth has a parent, and every fifth a comment. */
export const taskNumbered = (n) => ({
  title: `Handle case ${n} of the pricing rules`,
  text: `What is wrong in case ${n}, how to see it, and what done means. `.repeat(8),
  isDone: n % 2 === 0,
  label: `area-${n % 12}`,
  at: new Date(Date.UTC(2025, 0) + n * 61_000).toISOString(),
  after: n % 3 === 0 ? [n - 1] : [],
  parent: n % 4 === 0 ? [n - 3] : [],
  comments: n % 5 === 0 ? ["Seen again in staging."] : [],
});

export const FORMATS = {
  Beads: {
    record: (n, { title, text, isDone, label, at, after, parent, comments }) =>
      `${JSON.stringify({
        id: `bd-${n}`,
        title,
        description: text,
        acceptance_criteria: "- The total is right",
        status: isDone ? "closed" : "open",
        priority: n % 5,
        labels: [label],
        created_at: at,
        updated_at: at,
        dependencies: [
          ...after.map((other) => ({ depends_on_id: `bd-${other}`, type: "blocks" })),
          ...parent.map((other) => ({ depends_on_id: `bd-${other}`, type: "parent-child" })),
        ],
        comments: comments.map((text) => ({ author: "ann", text, created_at: at })),
      })}\n`,
  },
  CSV: {
    head: "id,title,description,status,labels,created,after,parent,comment\n",
    record: (n, { title, text, isDone, label, at, after, parent, comments }) =>
      `${[n, title, `"${text}"`, isDone ? "done" : "todo", label, at, after, parent, comments]}\n`,
  },
  GitHub: {
    head: "[",
    record: (n, { title, text, isDone, label, at, after, parent, comments }) =>
      `${n > 1 ? "," : ""}${JSON.stringify({
        number: n,
        title,
        body: text,
        state: isDone ? "CLOSED" : "OPEN",
        labels: [{ name: label }],
        createdAt: at,
        blockedBy: { nodes: after.map((number) => ({ number })) },
        parent: parent.map((number) => ({ number }))[0],
        comments: comments.map((body) => ({ author: { login: "ann" }, body, createdAt: at })),
      })}`,
    tail: "]",
  },
};

export function writeBacklog(path, { head = "", record, tail = "" }, count) {
  appendFileSync(path, head);
  for (let from = 1; from <= count; from += 1000)
    appendFileSync(path, Array.from({ length: 1000 }, (_, at) => record(from + at, taskNumbered(from + at))).join(""));
  appendFileSync(path, tail);
}
