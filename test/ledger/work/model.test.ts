import fc from "fast-check";
import { expect, test } from "vitest";
import { onBothDatabases } from "../../support/team.ts";
import { append, remove, replace, set, workOf } from "../../support/work.ts";

// The model keeps a whole copy of every revision, and the places that each one touched. Every row has a label of its
// own, so it also knows which row a rule was declared on.

const START = { a: 0, box: { b: 0, c: 0 }, rows: [0, 1, 2].map((n) => ({ label: `r${n}`, n })) };

const small = fc.nat(2);
const place = fc.constantFrom(
  ["a"],
  ["z"],
  ["box", "b"],
  ["box", "c"],
  ["box", "y"],
  ["rows", 0, "n"],
  ["rows", 1, "n"],
  ["rows", 3, "n"],
);
const anEdit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ op: fc.constant("set"), steps: place, value: small }) },
  fc.record({ op: fc.constant("append"), steps: fc.constant(["rows"]), value: small }),
  fc.record({ op: fc.constant("remove"), steps: fc.constantFrom(["a"], ["box", "b"], ["rows", 0], ["rows", 1]) }),
  fc.record({
    op: fc.constant("replace"),
    steps: fc.constant(["box"]),
    value: fc.constantFrom({ c: 0, b: 0 }, { b: 1 }),
  }),
  fc.record({ op: fc.constant("reverse"), steps: fc.constant(["rows"]) }),
);
const batches = fc.array(
  fc.record({ behind: fc.constantFrom(0, 0, 1, 2, 5), edits: fc.array(anEdit, { minLength: 1, maxLength: 3 }) }),
  { minLength: 8, maxLength: 16 },
);

const startsWith = (steps, prefix) => prefix.every((step, index) => steps[index] === step);

/** Applies an edit to `value` in place. Gives the edit as Vouch takes it, and what it touched or why it is refused. */
function modelEdit(value, { op, steps, value: given }, unseen, label) {
  const path = `/${steps.join("/")}`;
  const [parent, key] = [steps.slice(0, -1).reduce((node, step) => node?.[step], value), steps.at(-1)];
  const row = { label, n: given };
  const written = op === "reverse" ? value.rows.toReversed() : given;
  const edit =
    { set: set(path, given), append: append(path, row), remove: remove(path) }[op] ??
    replace(path, structuredClone(written));
  const clashes = (touch) =>
    op === "append"
      ? !touch.isRemoval && startsWith(steps, touch.steps)
      : startsWith(steps, touch.steps) || startsWith(touch.steps, steps);
  if (unseen.some(clashes)) return { edit, refusal: "conflict" };
  if (parent === undefined || (op === "remove" && parent[key] === undefined)) return { edit, refusal: "invalid_input" };

  if (op === "append") return { edit, touch: { steps: ["rows", value.rows.push(row) - 1] } };
  if (op === "remove" && Array.isArray(parent))
    return { edit, touch: parent.splice(key, 1) && { steps: ["rows"], isRemoval: true } };
  if (JSON.stringify(parent[key]) === JSON.stringify(written)) return { edit };
  if (op === "remove") delete parent[key];
  else parent[key] = structuredClone(written);
  return { edit, touch: { steps } };
}

onBothDatabases("work against a simple model", (makeTeam) => {
  test("edits, rebasing, rules that follow their rows, and every old revision", async () => {
    const { dev } = await makeTeam();
    const seen = new Set();
    const property = fc.asyncProperty(batches, async (plan) => {
      const work = workOf(dev, (await dev.add("Plan")).id);
      await work.edit(set("", START), 0);
      await work.rules(
        ...START.rows.map(({ label }, index) => ({
          id: label,
          path: `/rows/${index}/label`,
          op: "eq",
          expected: label,
        })),
      );
      const history = [null, { value: START, touches: [] }, { value: START, touches: [] }];
      let labels = 0;
      for (const { behind, edits } of plan) {
        const base = Math.max(2, history.length - 1 - behind);
        const [value, unseen] = [
          structuredClone(history.at(-1).value),
          history.slice(base + 1).flatMap(({ touches }) => touches),
        ];
        const steps = edits.map((edit) => modelEdit(value, edit, unseen, `new${labels++}`));
        const refusal = steps.find((step) => step.refusal)?.refusal;
        if (!refusal && JSON.stringify(value) !== JSON.stringify(history.at(-1).value))
          history.push({ value, touches: steps.flatMap(({ touch }) => touch ?? []) });
        const reply = await work
          .edit(
            steps.map(({ edit }) => edit),
            base,
          )
          .catch(({ code }) => ({ code }));
        expect(reply).toMatchObject(
          refusal
            ? { code: refusal }
            : { revision: history.length - 1, content: `${JSON.stringify(value, null, 2)}\n` },
        );
        seen.add(refusal ?? (reply.rebased ? "rebased" : "plain"));
      }
      for (let revision = 1; revision < history.length; revision++)
        expect((await work.call("artifact_render", { revision })).content).toBe(
          `${JSON.stringify(history[revision].value, null, 2)}\n`,
        );
      const remaining = history.at(-1).value.rows.map(({ label }) => label);
      const { rules } = await work.show();
      expect(rules.map(({ path, orphaned }) => (orphaned ? -1 : Number(path.split("/")[2])))).toEqual(
        START.rows.map(({ label }) => remaining.indexOf(label)),
      );
      const statuses = (await work.artifactCheck()).report.checks.map(({ status }) => status === "matches");
      expect(statuses).toEqual(START.rows.map(({ label }) => remaining.includes(label)));
    });
    await fc.assert(property, { seed: 5, numRuns: 15 });
    expect([...seen].sort()).toEqual(["conflict", "invalid_input", "plain", "rebased"]);
  });
});
