import type { Output } from "../../../app/operations.ts";
import type { Written } from "../../../ledger/posts/entry-view.ts";
import { joined, plural } from "../../../util/text/text.ts";
import type { Rendering, Screen } from "../../output/output.ts";
import { renderWritten } from "../talk/render.ts";

function noted({ kind, task, reply_to, replaces }: Written): string {
  const place = reply_to
    ? `answers ${reply_to}`
    : task
      ? `added to ${task}`
      : `shared as ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind.replace("_", " ")}`;
  return replaces ? `${place}, replacing ${replaces}` : place;
}

export function renderNoted(note: Output<"add_task_note">, screen: Screen): Rendering {
  return renderWritten(() =>
    note.handled === note.id ? "is handled" : joined([noted(note), note.handled && "which is handled"], ", "),
  )(note, screen);
}

export function renderShared({ items, report_id }: Output<"share_context">, screen: Screen): Rendering {
  const lines = items.flatMap((note) => renderWritten(noted)(note, screen).lines);
  if (report_id) return { lines: [...lines, `${report_id} filed.`], next: `vouch show ${items[0]?.id ?? report_id}` };
  return { lines: lines.length > 0 ? lines : ["Nothing shared, and nothing owed."], next: "vouch catch-up" };
}

export function renderAsset(asset: Output<"write_file">, screen: Screen): Rendering {
  return renderWritten(() => `holds ${asset.path}, version ${asset.version}, ${plural(asset.bytes, "byte")}`)(
    asset,
    screen,
  );
}
