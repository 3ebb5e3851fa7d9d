import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { MEASURED_KINDS } from "../../src/checkout/requirements/index.ts";
import { baseMeasurementSchema } from "../../src/core/measurement/measurement.ts";
import { traitsOf } from "../../src/core/verdict/kind-traits.ts";
import { kindsOf, loadKinds, REQUIREMENT_KINDS } from "../../src/ledger/requirements/index.ts";
import { serve } from "../support/server.ts";
import { team } from "../support/team.ts";
import { CASES } from "./requirement-cases.ts";

const NAMES = Object.keys(REQUIREMENT_KINDS);

/** The names of the files in a folder of `src` that export `name`. */
async function filesExporting(folder, name) {
  const files = readdirSync(new URL(`../../src/${folder}`, import.meta.url));
  const modules = await Promise.all(files.map((file) => import(/* @vite-ignore */ `../../src/${folder}/${file}`)));
  return files.filter((_, index) => name in modules[index]).map((file) => file.replace(".ts", ""));
}

test("each kind's file is in its registry, and has its case", async () => {
  expect(await filesExporting("ledger/requirements", "kind")).toEqual(NAMES.toSorted());
  expect(await filesExporting("checkout/requirements", "measure")).toEqual(Object.keys(MEASURED_KINDS).toSorted());
  expect(Object.keys(CASES)).toEqual(NAMES);
});

test("no two kinds share a field of the plan or of the measurement", async () => {
  const planned = Object.values(REQUIREMENT_KINDS).flatMap(({ emptyPlan = {} }) => Object.keys(emptyPlan));
  const schemas = [baseMeasurementSchema, ...(await loadKinds()).flatMap(({ measured }) => measured ?? [])];
  const measured = schemas.flatMap(({ shape }) => Object.keys(shape));
  expect(planned).toEqual([...new Set(planned)]);
  expect(measured).toEqual([...new Set(measured)]);
});

test("a task that asks for nothing has no kind", () => {
  expect(kindsOf({ checks: [], regression: 0, reviews: [], criteria: [], terms: null })).toEqual([]);
});

describe.each(NAMES)("%s", (kind) => {
  const { files, file, spoil, unmet, meet } = CASES[kind] ?? {};

  test("is measured in a checkout if and only if it rests on runs or files", async () => {
    const [{ plan, measured }] = await loadKinds([kind]);
    const isMeasured = ["runs", "files"].includes(traitsOf({ kind }).restsOn);
    expect([kind in MEASURED_KINDS, plan !== undefined]).toEqual([isMeasured, isMeasured]);
    // The measurement of a task without this kind lacks its fields.
    expect(measured?.parse({}) ?? {}).toEqual({});
  });

  test.each(["a file", "a server"])("holds the verdict back until it is met, with the ledger in %s", async (where) => {
    const members = team(await files?.());
    const filed = await file(members);
    const server = where === "a server" && (await serve(members));
    const holder = server ? server.inCheckout(await server.token("writer")) : members.one;
    const everyone = { ...members, holder };

    expect(filed.verdict).not.toBe("verified");
    expect(await members.dev.status("T-1")).toMatchObject({ verdict: filed.verdict, requirements: [{ kind }] });

    await holder.start("T-1");
    await spoil?.(everyone);
    const before = await holder.status("T-1");
    expect(before.verdict).not.toBe("verified");
    expect(before.requirements).toMatchObject([
      { kind, reason: expect.any(String), next: expect.any(String), ...unmet },
    ]);

    await meet(everyone);
    const { verdict, requirements } = await holder.status("T-1");
    expect([verdict, requirements]).toMatchObject([
      "verified",
      [{ kind, name: unmet.name, state: "passed", next: null }],
    ]);
    expect(requirements[0]).not.toHaveProperty("next_action");
    expect((await holder.done("T-1")).handoff).toMatchObject({ verdict, requirements });
  });
});
