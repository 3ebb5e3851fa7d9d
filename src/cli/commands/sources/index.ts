// Commands that write notes, assets and the chronicle, and trace what rests on them.

import type { Input } from "../../../app/operations.ts";
import { VouchError } from "../../../core/errors/errors.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { unlessCredentials } from "../../../core/secrets/credential-files.ts";
import { CONTEXT_KINDS } from "../../../core/task/entry-kinds.ts";
import { readBytes } from "../../../system/files/files.ts";
import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { AUDIENCE, MENTION, PAGING, PRIVATE, REASON, RESTRICTION, SPACE } from "../../command-spec/shared-flags.ts";
import { renderFound, renderImpact } from "../search/render.ts";
import { renderShown } from "../show/render.ts";
import { renderWritten } from "../talk/render.ts";
import { renderAsset, renderNoted, renderShared } from "./render.ts";

const REASON_OR_UNDO = { ...REASON, "--undo": "undo", "--if-version N": "if_version" } as const;

const ITEM_FLAGS = Object.fromEntries(
  CONTEXT_KINDS.map((kind) => [
    `--${kind.replace("_", "-")} TEXT`,
    { field: "items", help: `An item of kind ${kind}`, read: (text: string) => ({ kind, text }) } as const,
  ]),
);

type Items = NonNullable<Input<"share_context">["items"]>;

/**
 * Attaches each `--replaces` to the item before it. It was parsed as an item, to keep its position among the others.
 */
function withReplacements(given: Items): Items {
  const items: Items = [];
  for (const item of given) {
    const last = items.at(-1);
    if (Object.keys(item ?? {}).join() !== "replaces") items.push(item);
    else if (last && last.replaces === undefined) items.splice(-1, 1, { ...last, ...item });
    else
      throw new VouchError(
        "invalid_input",
        "Each --replaces follows the item that takes that note's place.",
        'For example: vouch share --decision "…" --replaces note:42',
      );
  }
  return items;
}

const fileInBase64 = (path: string) =>
  readBytes(path === "-" ? 0 : unlessCredentials(path), LIMITS.assetBytes).toString("base64");

export const COMMANDS: Record<string, AnyCommand> = {
  share: command({
    operation: "share_context",
    usage: "",
    example: 'vouch share --decision "We ship on Fridays" --open-question "Who is on call?"',
    flags: {
      ...ITEM_FLAGS,
      "--replaces REF": {
        field: "items",
        help: "The note that the item before this flag replaces",
        read: (replaces) => ({ replaces }),
      },
      "--items JSON": "items",
      "--nothing": "nothing",
      "--amend REPORT": "amend_report",
      ...AUDIENCE,
      ...PRIVATE,
    },
    complete: ({ items }) => (items ? { items: withReplacements(items) } : {}),
    render: renderShared,
  }),
  revise: command({
    operation: "revise_note",
    usage: "REF TEXT",
    example: 'vouch revise note:42 "Maximum traffic is 15 percent."',
    args: ["id", "body"],
    flags: { "--if-version N": "if_version" },
    render: renderWritten(({ version }) => `is at version ${version}`),
  }),
  dispute: command({
    operation: "dispute_source",
    usage: "REF --reason TEXT",
    example: 'vouch dispute note:42 --reason "The load test says 5"',
    args: ["id"],
    flags: { ...REASON_OR_UNDO, "--if-disputed-at TIME": "if_disputed_at" },
    render: renderWritten(({ status }) => `is ${status}`),
  }),
  retire: command({
    operation: "retire_source",
    usage: "REF --reason TEXT",
    example: 'vouch retire note:42 --reason "The service is gone"',
    args: ["id"],
    flags: REASON_OR_UNDO,
    render: renderWritten(({ status }) => `is ${status}`),
  }),
  impact: command({
    operation: "impact",
    usage: "REF",
    example: "vouch impact file:docs/spec.md",
    args: ["id"],
    flags: PAGING,
    render: renderImpact,
  }),
  "chronicle list": command({
    operation: "search",
    summary: "List the chronicle, newest first",
    usage: "[QUERY]",
    example: "vouch chronicle list after:30d",
    words: "q",
    flags: { ...SPACE, ...PAGING },
    fixed: { kind: "chronicle" },
    render: renderFound,
  }),
  "chronicle add": command({
    operation: "add_chronicle_entry",
    usage: "TEXT",
    example: 'vouch chronicle add "2.1 went out to 10 percent" --date 2026-03-01',
    args: ["body"],
    flags: { "--date DAY": "date", "--corrects REF": "corrects", ...SPACE, ...RESTRICTION },
    render: renderWritten(({ date, replaces }) => `recorded for ${date}${replaces ? `, correcting ${replaces}` : ""}`),
  }),
  "asset list": command({
    operation: "search",
    summary: "List the files that the ledger keeps",
    usage: "[FOLDER]",
    example: "vouch asset list specs/",
    args: ["in"],
    flags: { ...SPACE, ...PAGING },
    fixed: { kind: "file" },
    render: renderFound,
  }),
  "asset put": command({
    operation: "write_file",
    summary: "Keep a file in the ledger, or give it a new version. Without TEXT or --file, it is read from PATH",
    usage: "PATH [TEXT]",
    example: 'vouch asset put specs/plan.md "# Plan"',
    args: ["path", "content"],
    flags: {
      "--file FILE": {
        field: "content_base64",
        help: "Take its exact bytes from this file, or - for standard input",
        read: fileInBase64,
      },
      "--if-version N": "if_version",
      ...SPACE,
      ...PRIVATE,
      ...RESTRICTION,
    },
    readsFiles: true,
    complete: (input) =>
      input.path && (input.content ?? input.content_base64) === undefined
        ? { content_base64: fileInBase64(input.path) }
        : {},
    render: renderAsset,
  }),
  "asset get": command({
    operation: "read",
    summary: "Print an asset's exact bytes, for a pipe or a file",
    usage: "PATH",
    example: "vouch asset get specs/plan.md --at-version 1",
    args: ["id"],
    flags: { "--at-version N": "version", ...SPACE },
    fixed: { full: true },
    complete: ({ id = "" }) => ({ id: id.startsWith("asset:") ? id : `asset:${id}` }),
    bytes: (shown) =>
      shown.type !== "asset"
        ? Buffer.of()
        : shown.content_base64
          ? Buffer.from(shown.content_base64, "base64")
          : Buffer.from(shown.body),
    render: renderShown,
  }),
  note: command({
    operation: "add_task_note",
    usage: "TEXT",
    example: 'vouch note "We ship on Fridays" --kind decision --why "Support is staffed then"',
    args: ["body"],
    flags: {
      "--task ID": "task",
      "-k, --kind KIND": "kind",
      "--replaces REF": "replaces",
      "--if-version N": "if_version",
      ...MENTION,
      "--reply REF": "note_id",
      "--handled": "handled",
      ...SPACE,
      ...PRIVATE,
      ...RESTRICTION,
    },
    render: renderNoted,
  }),
};
