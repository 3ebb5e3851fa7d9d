import { scriptedApi } from "./model.ts";
import { PROJECT } from "./sandbox.ts";
import { set, workOf } from "./work.ts";

export const SOURCE = "The batch size is at most 37. Phase 1 has not begun.";

export const SIZE = { questions: [{ id: "size", path: "/size", answerType: "number", refs: ["note:1"] }] };

/** A model's answer to `SIZE`. */
export const sized = (more) =>
  JSON.stringify({
    answers: [
      {
        id: "size",
        reason: "The note says so.",
        citations: [{ ref: "note:1", quote: "at most 37" }],
        membership: [],
        status: "answered",
        value_json: "37",
        ...more,
      },
    ],
  });

/** A model's review of prose. */
export const found = (...findings) =>
  JSON.stringify({
    findings: findings.map((finding) => ({
      quote: "Phase 1 is out",
      reason: "It has not begun.",
      citations: [{ ref: "note:1", quote: "has not begun" }],
      status: "contradicted",
      ...finding,
    })),
    limitations: ["Only one source."],
  });

/** A team whose project has a scripted model, note:1, and T-1 with a deliverable that the note speaks against. */
export async function judgedTeam(makeTeam, script, api, more) {
  const model = await scriptedApi(script);
  const team = await makeTeam({ ...PROJECT, "vouch.toml": PROJECT["vouch.toml"] + model.profile(api, more) });
  await team.dev.add("Plan the batch", { checks: [] });
  await team.dev.note(SOURCE, { kind: "constraint" });
  const work = workOf(team.dev);
  await work.edit(set("", { size: 5099 }));
  return { ...team, model, work };
}

/** A step that keeps its caller waiting until `give` is called. */
export function held() {
  let give = (_step) => {};
  const step = new Promise((resolve) => {
    give = resolve;
  });
  return { step, give };
}
