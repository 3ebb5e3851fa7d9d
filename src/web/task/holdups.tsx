import type { LandingRefusal } from "../../core/measurement/landing-facts.ts";
import { describeObstacle } from "../../core/task/obstacle.ts";
import { isHandedOff, OPEN_STATUSES } from "../../core/task/task.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import { waitingTexts } from "../../wording/task-warnings.ts";
import { CodeBlock } from "../ui/code-block.tsx";
import { Icon } from "../ui/icon.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";

function RefusedLanding({ refusal }: { refusal: LandingRefusal }) {
  return (
    <div class="callout tone-bad">
      <Icon name="failed" />
      <div class="grow stack tight">
        <p>
          <strong>Its landing was refused:</strong>{" "}
          <LinkedText text={`on ${refusal.branch} it ${describeObstacle(refusal)}.`} />
          {refusal.run && (
            <>
              {" "}
              See <RefLink id={refusal.run} />.
            </>
          )}
        </p>
        {refusal.lines.length > 0 && <CodeBlock text={refusal.lines.join("\n")} />}
      </div>
    </div>
  );
}

/** Says what holds a task up from outside: a rejection, a landing that refused it or had to wait, or another's failure. */
export function Holdups({ task }: { task: TaskStory }) {
  const review = OPEN_STATUSES.includes(task.status) && !isHandedOff(task.status) ? task.handoff?.review : null;
  const landing = task.story.findLast(({ type }) =>
    ["not_landed", "landing_asked", "landed", "handed_off"].includes(type),
  );
  return (
    <>
      {review?.decision === "rejected" && (
        <div class="callout tone-bad">
          <Icon name="failed" />
          <p class="verbatim">
            <strong>Rejected by {review.by}:</strong> <LinkedText text={review.message ?? ""} />
          </p>
        </div>
      )}
      {landing?.type === "not_landed" && task.status === "done" && (
        <div class="callout tone-warn" role="status">
          <Icon name="blocked" />
          <p>
            <strong>It could not land yet:</strong> <LinkedText text={landing.reason} />
          </p>
        </div>
      )}
      {task.landing_refusal && <RefusedLanding refusal={task.landing_refusal} />}
      {waitingTexts(task).map((text) => (
        <div key={text} class="callout tone-warn">
          <Icon name="blocked" />
          <p>
            <strong>Waits on a failure.</strong> <LinkedText text={text} />
          </p>
        </div>
      ))}
    </>
  );
}
