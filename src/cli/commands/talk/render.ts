import type { Output } from "../../../app/operations.ts";
import type { Written } from "../../../ledger/posts/entry-view.ts";
import type { Post } from "../../../ledger/posts/posts.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined } from "../../../util/text/text.ts";
import { readersOf } from "../../../wording/wording.ts";
import { columns, localTime, type Rendering, type Screen, shorten } from "../../output/output.ts";

/** The label for an entry that is no longer current, such as "replaced by note:7". */
export function statusLabel(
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
        `  ${index + 1}. ${shorten(option, 100, screen)}`,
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
    statusLabel(post, screen),
  ]);
}

export function postLines(post: Post, length: number, screen: Screen): string[] {
  const attached =
    post.attachments.length > 0 && post.kind !== "doc" ? [`  Attached: ${post.attachments.join(", ")}`] : [];
  return [
    postHeading(post, screen),
    ...indented(shorten(post.body, length, screen)),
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

export function renderCard(card: Written, screen: Screen): Rendering {
  return { lines: postLines(card, 500, screen), next: `vouch show ${card.id}` };
}

export function renderPinned({ id, pinned }: Output<"pin">): Rendering {
  return { lines: [`${id} is ${pinned ? "pinned" : "not pinned"}.`], next: "vouch search is:pinned" };
}
