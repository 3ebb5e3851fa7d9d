import type { Output } from "../../../app/operations.ts";
import type { Rendering, Screen } from "../../command-spec/command-spec.ts";
import { columns, localTime } from "../../output/output.ts";

export function renderSetUp({ harness, removed, files, steps }: Output<"setup_harness">, { paint }: Screen): Rendering {
  const changed = files.filter(({ change }) => change !== "unchanged");
  const nothing = removed
    ? `Nothing of Vouch's is in the settings of ${harness}.`
    : `${harness} is already set up. Nothing was changed.`;
  return {
    lines: [
      ...changed.flatMap(({ file, change, edits }) => [
        `${paint("bold", file)} ${change}`,
        ...edits.map((edit) => `  ${edit}`),
      ]),
      ...(changed.length === 0 ? [nothing] : []),
      ...(steps.length > 0 ? ["Left for you:", ...steps.map((step) => `  ${step}`)] : []),
    ],
    next: removed ? null : "vouch doctor",
  };
}

const MARKS = { ok: ["green", "✓"], note: ["dim", "·"], problem: ["red", "✗"] } as const;

const HOOKS = {
  start: "start",
  prompt: "prompt",
  before: "before a tool",
  after: "after a tool",
  stop: "stop",
  end: "end",
};

export function renderDiagnosis({ findings, last_fired }: Output<"doctor">, { paint }: Screen): Rendering {
  const rows = findings.flatMap(({ area, state, message, next }, index) => {
    const [colour, mark] = MARKS[state];
    const isLast = findings[index + 1]?.area !== area;
    const fired = Object.entries(last_fired).find(([harness]) => isLast && harness === area)?.[1];
    const times = fired && Object.values(fired).some(Boolean) ? Object.entries(fired) : [];
    return [
      [
        findings[index - 1]?.area === area ? "" : area,
        `${paint(colour, mark)} ${message}${next ? paint("dim", `  → ${next}`) : ""}`,
      ],
      ...times.map(([hook, at]) => [
        "",
        paint(
          "dim",
          `  ${HOOKS[hook as keyof typeof HOOKS].padEnd(15)}${at ? `last fired ${localTime(at)}` : "never fired"}`,
        ),
      ]),
    ];
  });
  return { lines: columns(rows) };
}
