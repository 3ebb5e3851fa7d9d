// A handoff's change on its task's page: the diff, what was found on its lines, and remarks.

import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { StoredFile } from "../../core/measurement/file-diff.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { linesIn } from "../../core/verdict/coverage.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import type { Handoff } from "../../ledger/tasks/handoff-record.ts";
import { grouped, plural } from "../../util/text/text.ts";
import { useQuery } from "../data/use-query.ts";
import { Icon } from "../ui/icon.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { Fold, Section } from "../ui/ui.tsx";
import { type Annotation, annotationsOf } from "./annotations.tsx";
import { FileView, LineCounts, pathText } from "./file-view.tsx";
import { EarlierFailure, FindingList } from "./findings.tsx";
import { RemarkList, useRemarks } from "./remarks.tsx";

const NONE: never[] = [];

/** To draw more lines than this at once would freeze the page. */
const MOST_SEARCHED = 10_000;

/** Whether the reader has begun the browser's own search. */
function useIsSearching(): boolean {
  const [isSearching, setSearching] = useState(false);
  useEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey }: KeyboardEvent) =>
      key === "f" && (ctrlKey || metaKey) && setSearching(true);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return isSearching;
}

/** Names the changed files whose lines the ledger lacks. */
function Unstored({ task, code, stored }: { task: string; code: CodeLocation; stored: StoredFile[] | null }) {
  const rest = code.changes_total - (stored?.length ?? 0);
  if (rest === 0) return null;
  const named = code.changes.slice(stored?.length ?? 0);
  return (
    <div class="callout tone-warn">
      <Icon name="unavailable" />
      <div class="stack tight">
        <p>
          {stored
            ? `The change is too big to keep whole, so ${plural(rest, "more file")} cannot be shown.`
            : "This handoff brought no diff."}{" "}
          See it with <code>vouch diff {task} --full</code> where it was handed off.
        </p>
        {named.map(({ path, before, after }) => (
          <p key={path}>
            <code>{pathText(path)}</code>{" "}
            <span class="muted">{before === null ? "added" : after === null ? "removed" : "changed"}</span>
          </p>
        ))}
        {named.length > 0 && rest > named.length && <p class="muted">and {rest - named.length} more</p>}
      </div>
    </div>
  );
}

interface Props {
  task: TaskStory;
  handoff: Handoff;
  mayWrite: boolean;
}

/** It keeps what has been folded and typed, so each handoff needs one of its own. */
export function ChangeSection({ task, handoff, mayWrite }: Props) {
  const { id } = task;
  const { code, review } = handoff;
  const diff = useQuery(
    "handoff_diff",
    { task: id, handoff: handoff.id },
    (event) => event.task === id && event.type === "erased",
  );
  const found = useQuery(
    "handoff_findings",
    { task: id },
    (event) => event.task === id || event.type === "approved",
  ).data;
  const findings = found?.handoff === handoff.id ? found : undefined;
  const { drafts } = useRemarks(id, handoff.id);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [wanted, setWanted] = useState<{ key: string }>();
  const isSearching = useIsSearching();
  const mayRemark = mayWrite && isHandedOff(task.status) && !task.archived;
  const target = useMemo(() => (mayRemark ? { task: id, handoff: handoff.id } : null), [mayRemark]);
  const untested = useMemo(
    () => new Map(findings?.untested.map(({ path, lines }) => [path, linesIn(lines)])),
    [JSON.stringify(findings?.untested)],
  );
  useLayoutEffect(() => {
    const element = wanted && document.getElementById(wanted.key);
    element?.scrollIntoView({ block: "center" });
    element?.focus({ preventScroll: true });
  }, [wanted]);

  const files = diff.data?.files ?? NONE;
  const annotations = annotationsOf(findings, review);
  const [annotationsOn, draftsOn] = [grouped(annotations, ({ path }) => path), grouped(drafts, ({ path }) => path)];
  const paths = new Set(files.map(({ path }) => path));
  // The proof above has the concerns of the present handoff, so they come last, and only if they lead into the diff.
  const isInProof = ({ concern, as_of }: Annotation) => concern && !as_of && isHandedOff(task.status);
  const listed = [
    ...annotations.filter((one) => !isInProof(one)),
    ...annotations.filter((one) => isInProof(one) && paths.has(one.path ?? "")),
  ];
  const failures = (findings?.failed_runs ?? []).filter(
    ({ id }) => !task.requirements.some(({ run }) => run?.id === id),
  );
  if (!code?.changes_total && listed.length + failures.length === 0) return null;

  const isOpen = ({ path, change, is_others }: StoredFile) =>
    toggled.get(path) ?? (!is_others && (change !== "removed" || annotationsOn(path).length > 0));
  // A moved file is shown under its new path, unless something was found under the old.
  const shown = files.filter(({ path, moved_to }) => moved_to === undefined || annotationsOn(path).length > 0);
  const isAnyOpen = files.some(isOpen);
  const toggle = (path: string, to: boolean) => setToggled((earlier) => new Map(earlier).set(path, to));
  function goTo({ path, key }: Annotation): void {
    toggle(path ?? "", true);
    setWanted({ key });
  }
  const drawsAll = isSearching && files.reduce((sum, { lines }) => sum + lines.length, 0) <= MOST_SEARCHED;
  const tools = code && (
    <>
      <span class="muted">{plural(code.changes_total, "file")}</span>
      {code.added !== undefined && <LineCounts added={code.added} removed={code.removed ?? 0} />}
      {files.length > 1 && (
        <button
          type="button"
          class="button quiet push"
          onClick={() => setToggled(new Map(files.map(({ path }) => [path, !isAnyOpen])))}
        >
          {isAnyOpen ? "Fold all" : "Unfold all"}
        </button>
      )}
    </>
  );
  return (
    <Section title="Change" tools={tools}>
      {failures.map((run) => (
        <EarlierFailure key={run.id} {...run} />
      ))}
      <FindingList annotations={listed} paths={paths} onGo={goTo} />
      {findings?.earlier_remarks && (
        <Fold summary={`What ${findings.earlier_remarks.by} remarked on the handoff before`} startsOpen={!review}>
          <RemarkList remarks={findings.earlier_remarks.remarks} />
        </Fold>
      )}
      {mayRemark && files.length > 0 && (
        <p class="muted remark-hint" role="status">
          {drafts.length > 0
            ? `${plural(drafts.length, "remark")} will go to ${handoff.by} if you reject this handoff.`
            : "Choose a line's number to remark on it."}
        </p>
      )}
      {code && code.changes_total > 0 && (
        <QueryResult query={diff}>
          {(stored) => (
            <>
              {shown.map((file) => (
                <FileView
                  key={file.path}
                  {...{ task: id, file, target, drawsAll }}
                  annotations={annotationsOn(file.path)}
                  untested={untested.get(file.path) ?? NONE}
                  drafts={mayRemark ? draftsOn(file.path) : NONE}
                  isOpen={isOpen(file)}
                  onToggle={toggle}
                />
              ))}
              <Unstored task={id} code={code} stored={stored.files} />
            </>
          )}
        </QueryResult>
      )}
    </Section>
  );
}
