import { openVouch } from "../../src/index.ts";
import { answering, gate, namesIn, reviewing } from "./project.ts";

export const NOTE = "docs/a.md";

export const START = `---
description: About retries
user-verified: true
---
# Retries

We utilise a [limit](b.md) in order to stop.

## Why

The manual says "give up in time".
Waiting is costly.
`;

const FILES = {
  [NOTE]: START,
  "docs/b.md": "# Limits\n",
  "docs/c.md": "# Backoff\n",
  "review-gates/own/one.md": gate(),
  "review-gates/own/two.md": gate(),
};

export const blockIn = (prompt, tag) =>
  new RegExp(`^<${tag}-(\\w+) name=.*>\\n([^]*)\\n</${tag}-\\1>$`, "m").exec(prompt)?.[2];

/** A worker that makes one replacement in the note that it is given. */
export const replacing = (from, to) => (prompt) =>
  `## Changes\nAs asked.\n<revised>\n${blockIn(prompt, "note").replace(from, to)}\n</revised>`;

export const packet = (disposition, update, more = "") =>
  `---\ndisposition: ${disposition}\nupdate: ${update}\n${more}\n---\n## Warranted contribution\nWhen to stop.\n## Disposition\nSo.\n## Routed attention\nNone.`;

export const closing = (status, update = "preserved") =>
  `---\nstatus: ${status}\nupdate: ${update}\ndefects: ${status === "repair-needed" ? '["A word is off."]' : "[]"}\n---\nMy reasons.`;

export const proposing = (...pairs) =>
  `\`\`\`yaml\n${JSON.stringify(pairs.map(([passage, replacement]) => ({ passage, replacement, why: "Plainer." })))}\n\`\`\``;

const USUAL = {
  packet: packet("keep", "determined"),
  edit: replacing("utilise", "use"),
  copyedit: replacing("in order to", "to"),
  closing: closing("ready"),
  repair: replacing("costly", "dear"),
  "readability-and-flow": replacing("Waiting is costly.", "To wait is costly."),
  "plain-wording": proposing(["utilise", "use"], ["in order to", "to"]),
};

/** `workers` answer by the name of their step: each is a step of the script, a function of the prompt, or a list of those. */
export async function editing(workers = {}, files = {}, options = {}) {
  const asked = [];
  const project = await reviewing(
    (request) => {
      const [step] = namesIn(request.prompt, "instruction");
      asked.push(step ?? "survey");
      const script = [workers[step ?? "survey"] ?? USUAL[step] ?? []].flat();
      const answer = script[Math.min(asked.filter((one) => one === (step ?? "survey")).length, script.length) - 1];
      if (answer !== undefined) return typeof answer === "function" ? answer(request.prompt) : answer;
      if (step) return "## No change\nIt is fine.";
      return /^(own|types)\//.test(namesIn(request.prompt, "criterion")[0])
        ? answering(request)
        : "## Summary\nSeen.\n## Result: REPORT";
    },
    { ...FILES, ...files },
    options,
  );
  const { box, call } = project;
  return {
    ...project,
    /** The steps that were asked for, but for surveys. */
    steps: () => asked.filter((step) => step !== "survey"),
    fullPass: (input, controls) => call("review_full_pass", { note: NOTE, ...input }, controls),
    revise(plan, input) {
      if (plan) box.write("../plan.yaml", plan);
      return call("review_revise", { note: NOTE, ...(plan && { plan: "../plan.yaml" }), ...input });
    },
    async approve({ run, "waiting-for": { file, key } }, { as, ...more } = {}) {
      const vouch = openVouch({ cwd: box.cwd, env: box.env, as });
      return vouch.call("review_approve", { run, file, key, ...more }).finally(vouch.close);
    },
  };
}

export const planOf = (...passes) => `purpose: Tell when to stop\npasses: [${passes.join(", ")}]\n`;

export const statesOf = ({ steps }) => Object.fromEntries(steps.map(({ name, state }) => [name, state]));
