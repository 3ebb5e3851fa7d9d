import type { Output } from "../../../app/operations.ts";
import { plural } from "../../../core/text.ts";
import type { Post } from "../../../ledger/entries/lines.ts";
import type { Written } from "../../../ledger/entries/view.ts";
import { readersOf } from "../../../wording/terms.ts";
import type { Rendering, Screen } from "../../command-spec/command-spec.ts";
import { indented } from "../../output/colours.ts";
import { columns, joined, localTime, shortened } from "../../output/output.ts";

/** What qualifies an entry wherever it is shown. */
export function standingOf(
  { status, replaced_by }: Pick<Post, "status" | "replaced_by">,
  { paint }: Screen,
): string | false {
  if (replaced_by) return paint("yellow", `replaced by ${replaced_by}`);
  return (
    status !== "current" && paint(["disputed", "superseded", "retired"].includes(status) ? "yellow" : "dim", status)
  );
}

export function cardLines({ card }: Post, screen: Screen): string[] {
  if (!card) return [];
  if ("preview" in card)
    return [
      `  ${card.asset}  ${card.path}, version ${card.version}${card.status === "current" ? "" : `, ${card.status}`}`,
      ...indented(card.preview, "  │ ").slice(0, 4),
    ];
  const proposed = (option: string) =>
    card.proposals
      .filter((proposal) => proposal.option === option)
      .map(({ person, by }) => `${person}? (proposed by ${by})`);
  return [
    ...(card.starts_at ? [`  at ${localTime(card.starts_at)}`] : []),
    ...columns(
      card.options.map(({ option, people }, index) => [
        `  ${index + 1}. ${shortened(option, 100, screen)}`,
        String(people.length),
        [...people, ...proposed(option)].join(", "),
      ]),
    ),
    ...(card.closed ? ["  closed"] : []),
  ];
}

export function postHeading(post: Post, screen: Screen): string {
  const about = [
    post.kind,
    post.task && `on ${post.task}`,
    post.reply_to && `to ${post.reply_to}`,
    post.date && `for ${post.date}`,
  ];
  const by = `by ${post.by}, ${localTime(post.at)}${post.mentions.length > 0 ? `, asking ${post.mentions.join(", ")}` : ""}`;
  return joined([
    screen.paint("bold", post.id),
    screen.paint("dim", `${joined(about, " ")}, ${by}`),
    standingOf(post, screen),
  ]);
}

export function postLines(post: Post, length: number, screen: Screen): string[] {
  const attached =
    post.attachments.length > 0 && post.kind !== "doc" ? [`  Attached: ${post.attachments.join(", ")}`] : [];
  return [
    postHeading(post, screen),
    ...indented(shortened(post.body, length, screen)),
    ...cardLines(post, screen),
    ...attached,
  ];
}

export function renderWritten(said: (written: Written) => string) {
  return (written: Written & { report_id?: string }, { paint }: Screen): Rendering => {
    const extras = joined(
      [readersOf(written), written.space !== "main" && `in ${written.space}`, written.report_id],
      "; ",
    );
    return {
      lines: [joined([`${paint("bold", written.id)} ${said(written)}.`, extras && paint("dim", `(${extras})`)])],
      next: `vouch show ${written.task ?? written.id}`,
    };
  };
}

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

export function renderCard(card: Written, screen: Screen): Rendering {
  return { lines: postLines(card, 500, screen), next: `vouch show ${card.id}` };
}

export function renderPinned({ id, pinned }: Output<"pin">): Rendering {
  return { lines: [`${id} is ${pinned ? "pinned" : "not pinned"}.`], next: "vouch search is:pinned" };
}
