import { useMemo, useRef } from "preact/hooks";
import { ERASED_FILE } from "../../core/export/file-erasure.ts";
import type { StoredFile } from "../../core/measurement/file-diff.ts";
import { plural, someOf } from "../../util/text/text.ts";
import { modeText } from "../../wording/mode-text.ts";
import { Badge, capitalised } from "../ui/badges.tsx";
import { revealInvisible } from "../ui/code-block.tsx";
import { SORTS } from "./annotations.tsx";
import { FileBody, type FileProps } from "./file-body.tsx";

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="line-counts">
      <span class="tone-good">+{added.toLocaleString()}</span> <span class="tone-bad">−{removed.toLocaleString()}</span>
    </span>
  );
}

export const pathText = (path: string): string =>
  revealInvisible(path).replace(/[\t\n\r]/g, (space) => JSON.stringify(space).slice(1, -1));

function Lacking({ file: { reason, cut, lines, moved_from }, task }: { file: StoredFile; task: string }) {
  if (cut > 0)
    return (
      <p class="lacking">
        The change is too big to keep whole, so this file lacks its {lines.length > 0 && "last "}
        {plural(cut, "line")} here. See them with <code>vouch diff {task} --full</code> where it was handed off.
      </p>
    );
  if (lines.length > 0) return null;
  if (moved_from !== undefined && reason !== ERASED_FILE) return <p class="lacking muted">It has only moved.</p>;
  return <p class="lacking muted">{reason ? `Not shown: ${reason}.` : "It is empty."}</p>;
}

function tagsOf(file: StoredFile): string[] {
  const { change, moved_from, moved_to, shared_with, is_others } = file;
  const mode = modeText(file);
  const moved =
    moved_from === undefined ? moved_to && `Moved to ${pathText(moved_to)}` : `Moved from ${pathText(moved_from)}`;
  return [
    moved ?? (change !== "changed" && capitalised(change)),
    mode && capitalised(mode),
    shared_with && `${is_others ? "All from" : "Also changed by"} ${someOf(shared_with)}`,
  ].filter((tag) => typeof tag === "string");
}

interface Props extends FileProps {
  task: string;
  isOpen: boolean;
  onToggle(path: string, isOpen: boolean): void;
}

export function FileView({ task, isOpen, onToggle, ...body }: Props) {
  const { file, annotations, untested, drafts, target, drawsAll } = body;
  const element = useRef<HTMLDivElement>(null);
  function toggle(): void {
    // Its heading may be stuck to the top, far below the file's beginning.
    const [head, whole] = [element.current?.firstElementChild, element.current];
    if (isOpen && head && whole && head.getBoundingClientRect().top - whole.getBoundingClientRect().top > 2)
      whole.scrollIntoView();
    onToggle(file.path, !isOpen);
  }
  // A change may have thousands of files, and typing a remark concerns one.
  const inputs = [
    file,
    isOpen,
    untested,
    target,
    drawsAll,
    JSON.stringify([annotations, drafts.map(({ side, line }) => [side, line])]),
  ];
  return useMemo(() => {
    const path = pathText(file.path);
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    return (
      <div ref={element} class="file panel">
        <h3>
          <button type="button" aria-expanded={isOpen} onClick={toggle}>
            <span class="path">
              <span class="muted">{folder}</span>
              {path.slice(folder.length)}
            </span>
            <span class="row">
              {Object.entries(SORTS).map(([sort, appearance]) => {
                const count = annotations.filter((annotation) => annotation.sort === sort).length;
                return count > 0 && <Badge key={sort} {...appearance} word={plural(count, sort)} />;
              })}
              {untested.length > 0 && <span class="tag untested">{untested.length} untested</span>}
              {drafts.length > 0 && <span class="tag">{plural(drafts.length, "draft")}</span>}
              {tagsOf(file).map((tag) => (
                <span key={tag} class="tag">
                  {tag}
                </span>
              ))}
              {file.added + file.removed > 0 && <LineCounts {...file} />}
            </span>
          </button>
        </h3>
        {isOpen && <FileBody {...body} />}
        {isOpen && <Lacking file={file} task={task} />}
      </div>
    );
  }, inputs);
}
