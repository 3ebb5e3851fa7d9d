import { isHandedOff } from "../../core/task/task.ts";
import { describeSize } from "../../core/verdict/change-size.ts";
import type { QueueRow } from "../../ledger/board/review-queue.ts";
import { callOf } from "../data/data-api.ts";
import { useMayWrite } from "../data/login.ts";
import { CautionList } from "../task/decision-dialog.tsx";
import { MoveButton } from "../task/move-dialog.tsx";
import { RequirementList } from "../task/requirements.tsx";
import { approval, rejection, reopening } from "../task/status-moves.ts";
import { Actor, Badge, capitalised, QUEUE_APPEARANCES } from "../ui/badges.tsx";
import { CallButton } from "../ui/form.tsx";
import { LinkedText } from "../ui/ref-links.tsx";
import { Need } from "./need.tsx";

export const dismissal = ({ id, review_key }: QueueRow) => callOf("acknowledge", { ids: [id], if_key: review_key });

/** These reasons are told in full by the requirements or the cautions below them. */
const isToldBelow = ({ code, requirements }: QueueRow) =>
  code === "CAUTIONS" || (code !== "WAIVED" && code !== "DISAGREEMENT" && requirements.length > 0);

function Actions({ row }: { row: QueueRow }) {
  const { id, code, is_approvable, is_dismissable } = row;
  return (
    <>
      {is_dismissable && (
        <CallButton call={dismissal(row)} success={`${id} is dismissed.`} shortcut="x">
          Dismiss
        </CallButton>
      )}
      {row.archived && <CallButton call={callOf("archive_task", { task: id, undo: true })}>Restore</CallButton>}
      {isHandedOff(row.status) && !row.archived && (
        <MoveButton
          task={row}
          move={(code === "REGRESSED" ? reopening : rejection)(id)}
          isPrimary={!is_approvable}
          shortcut="r"
        />
      )}
      {is_approvable && <MoveButton task={row} move={approval(id)} isPrimary shortcut="a" />}
    </>
  );
}

const STALE_SHOWN = 5;

/** All that speaks for a look at the handoff. */
export function Findings({ row }: { row: QueueRow }) {
  const { what, reason, requirements, caution_list, changed_sources, stale_findings } = row;
  const stale = stale_findings.slice(0, STALE_SHOWN).map(capitalised);
  const more = stale_findings.length - stale.length;
  if (more > 0) stale.push(`And ${more} more, on its page`);
  return (
    <>
      <p class="handoff-words muted">{what}</p>
      {!isToldBelow(row) && (
        <p class="why">
          <LinkedText text={reason} />
        </p>
      )}
      {requirements.length > 0 && <RequirementList requirements={requirements} isBrief />}
      <CautionList cautions={caution_list} changed_sources={changed_sources} others={stale} />
    </>
  );
}

interface QueueNeedProps {
  row: QueueRow;
  isSelected: boolean;
  onToggle(): void;
}

export function QueueNeed({ row, isSelected, onToggle }: QueueNeedProps) {
  const { id, title, space, at, code, by, size, is_landed, archived } = row;
  const selector = useMayWrite(space) && (
    <input type="checkbox" aria-label={`Select ${id}`} data-key="s" checked={isSelected} onChange={onToggle} />
  );
  const about = (
    <>
      <Badge {...QUEUE_APPEARANCES[code]} />
      <Actor name={by} />
      {size && <span class="size">{describeSize(size)}</span>}
      {archived && <span class="tag">Archived</span>}
      {is_landed && <span class="tag">Landed</span>}
    </>
  );
  return (
    <Need {...{ id, title, space, at, about }} lead={selector} version={row.review_key} actions={<Actions row={row} />}>
      <Findings row={row} />
    </Need>
  );
}
