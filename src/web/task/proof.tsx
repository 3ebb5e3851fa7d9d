import { planChangeText } from "../../core/plan/passage.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import type { Judgement } from "../../ledger/proof/judge.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import { changedSourceText } from "../../wording/task-warnings.ts";
import { type Appearance, REGRESSED, VERDICT_APPEARANCES } from "../ui/badges.tsx";
import { Icon } from "../ui/icon.tsx";
import { LinkedText } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { CautionList } from "./decision-dialog.tsx";
import { RequirementList } from "./requirements.tsx";

const MEANINGS: Record<Verdict, string> = {
  verified: "Every requirement held on exactly this content.",
  "needs-review": "What is left can only be settled by a reviewer.",
  unverified: "Some of its proof is missing, stale or could not be judged.",
  failing: "A requirement failed.",
};

function appearanceOf({ verdict, regressed, changed_sources }: TaskStory): Appearance {
  const appearance = regressed ? REGRESSED : VERDICT_APPEARANCES[verdict];
  if (appearance.tone !== "good" || changed_sources.length === 0) return appearance;
  const which = changed_sources.length === 1 ? "a source has" : "sources have";
  return { word: `${appearance.word}, but ${which} changed`, icon: "stale", tone: "warn" };
}

function meaningOf({ verdict, regressed, requirements, outdated }: TaskStory): string {
  if (outdated?.edited) return "Its work is no longer what was handed off.";
  if (regressed) return "It was done, and a check has failed since.";
  return requirements.length === 0 ? "It has no checks or criteria yet, so nothing verifies it." : MEANINGS[verdict];
}

function Basis({ from, place, at }: Judgement["judged"]) {
  if (from === "ledger") return <>Judged from the ledger alone: no checkout has reported on it.</>;
  const words = { handoff: "Judged at its handoff", report: "As its holder reported", checkout: "Judged" }[from];
  return (
    <>
      {words} <Ago at={at} />
      {place ? (
        <>
          , in <code>{place.worktree}</code> on {place.machine}.
        </>
      ) : (
        ", with no checkout at hand."
      )}
    </>
  );
}

/** Shows the evidence for a task's verdict. */
export function Proof({ task }: { task: TaskStory }) {
  const { requirements, judged, not_covered, handoff } = task;
  const { word, icon, tone } = appearanceOf(task);
  const waiver = judged.from === "handoff" && handoff?.waiver;
  const recheck =
    judged.from === "handoff" && task.story.findLast(({ type, at }) => type === "rechecked" && at > judged.at);
  return (
    <section class="panel proof" aria-label="Proof">
      <div class={`verdict tone-${tone}`}>
        <Icon name={icon} />
        <div class="grow">
          <h2>{word}</h2>
          <p>{meaningOf(task)}</p>
          {task.plan?.change && <p>{planChangeText(task.plan)}</p>}
          {task.changed_sources.map((source) => (
            <p key={source.id}>
              <LinkedText text={changedSourceText(source)} />
            </p>
          ))}
          {waiver && (
            <p>
              <strong>Proof waived by {waiver.by}:</strong> {waiver.reason}
            </p>
          )}
        </div>
      </div>
      {requirements.length > 0 && <RequirementList requirements={requirements} />}
      {judged.from !== "handoff" && task.cautions.length > 0 && (
        <div class="basis">
          <CautionList cautions={task.cautions} changed_sources={[]} />
        </div>
      )}
      <p class="basis muted">
        <Basis {...judged} />
        {recheck && (
          <>
            {" "}
            Rechecked by {recheck.by} <Ago at={recheck.at} />.
          </>
        )}
        {not_covered.length > 0 && ` Not covered: ${not_covered.join("; ")}.`}
      </p>
    </section>
  );
}
