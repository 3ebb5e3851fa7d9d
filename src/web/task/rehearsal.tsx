// Tries a move without making it, so that its dialog can say what will come of it.

import { useLayoutEffect, useState } from "preact/hooks";
import type { TaskView } from "../../ledger/task-views/task-view.ts";
import { asRefusal, rehearse } from "../data/data-api.ts";
import { changes } from "../data/live.ts";
import type { Query } from "../data/use-query.ts";
import { Badge, STATUS_APPEARANCES, VERDICT_APPEARANCES } from "../ui/badges.tsx";
import { RequirementList } from "./requirements.tsx";
import type { MoveTerms, StatusMove } from "./status-moves.ts";

/** A rehearsal sends this in place of text that has not been typed yet. */
export const PLACEHOLDER_TEXT = "…";

/** Rehearses the move, and again whenever the task or a setting changes. */
export function useRehearsal(task: string, move: StatusMove, terms: MoveTerms): Query<TaskView> {
  const [forecast, setForecast] = useState<Query<TaskView>>({ data: undefined, refusal: undefined });
  useLayoutEffect(() => {
    let latest = 0;
    async function ask(): Promise<void> {
      const asked = ++latest;
      const answer = await rehearse(move.callFor(PLACEHOLDER_TEXT, terms)).then(
        (data) => ({ data, refusal: undefined }),
        (error) => ({ data: undefined, refusal: asRefusal(error) }),
      );
      if (asked === latest) setForecast(answer);
    }
    void ask();
    const stop = changes.listen((change) => {
      if (change === "anything" || change.task === task || change.type === "configured") void ask();
    });
    return () => {
      latest++;
      stop();
    };
  }, [task, move, JSON.stringify(terms)]);
  return forecast;
}

export function Forecast({ moved, move }: { moved: TaskView; move: StatusMove }) {
  const requirements = move.isHandoff ? (moved.handoff?.requirements ?? []) : [];
  const unjudged = requirements.some(({ state }) => state === "unavailable");
  return (
    <div class="forecast stack" aria-live="polite">
      <p class="row">
        It will be <Badge {...STATUS_APPEARANCES[moved.status]} />
        {move.to === "done" && (
          <>
            with the verdict <Badge {...VERDICT_APPEARANCES[moved.verdict]} />
          </>
        )}
      </p>
      {requirements.length > 0 && <RequirementList requirements={requirements} isBrief />}
      {unjudged && (
        <p class="muted">
          The board has no checkout to compare a run with. For runs to count, hand it off from its checkout with{" "}
          <code>vouch done</code>.
        </p>
      )}
    </div>
  );
}
