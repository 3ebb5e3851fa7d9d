import { placeOf, type Remark } from "../../core/task/remark.ts";
import { observable, useObservable } from "../data/observable.ts";
import { drafts } from "../data/storage.ts";
import { revealInvisible } from "../ui/code-block.tsx";
import { Icon } from "../ui/icon.tsx";

export interface RemarkDrafts {
  drafts: Remark[];
  /** The drafts as `reject_handoff` takes them. */
  input: Omit<Remark, "text">[];
  /** Takes the place of the draft on the same line. A remark without words removes that. */
  save(remark: Remark): void;
  discard(): void;
}

const edits = observable(0);

/** The remarks that have been written on a handoff's lines in this tab, and not yet sent with a rejection. */
export function useRemarks(task: string, handoff: number | undefined): RemarkDrafts {
  useObservable(edits);
  const key = `remarks ${task} ${handoff}`;
  const stored = (): Remark[] => JSON.parse(drafts.read(key) ?? "[]");
  function write(remarks: Remark[]): void {
    drafts.write(key, remarks.length > 0 ? JSON.stringify(remarks) : null);
    edits.set(edits.get() + 1);
  }
  const all = stored();
  return {
    drafts: all,
    input: all.map(({ text: _, ...remark }) => remark),
    save(remark) {
      const others = stored().filter((other) => placeOf(other) !== placeOf(remark));
      const next = remark.message.trim() === "" ? others : [...others, remark];
      write(next.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line));
    },
    discard: () => write([]),
  };
}

/** Lists remarks, each under its place and its line. */
export function RemarkList({ remarks, onRemove }: { remarks: readonly Remark[]; onRemove?(remark: Remark): void }) {
  if (remarks.length === 0) return null;
  return (
    <ul class="panel rows compact remark-list" aria-label="Remarks on lines">
      {remarks.map((remark, place) => (
        <li key={place}>
          <div class="grow">
            <p class="remark-place">
              <strong>{revealInvisible(placeOf(remark))}</strong> {revealInvisible(remark.text ?? "")}
            </p>
            <p class="verbatim">{remark.message}</p>
          </div>
          {onRemove && (
            <button
              type="button"
              class="button quiet square"
              aria-label={`Remove the remark on ${placeOf(remark)}`}
              onClick={() => onRemove(remark)}
            >
              <Icon name="close" />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** The drafts that a rejection will take along. */
export function DraftRemarks({ remarks }: { remarks: RemarkDrafts }) {
  return <RemarkList remarks={remarks.drafts} onRemove={(remark) => remarks.save({ ...remark, message: "" })} />;
}
