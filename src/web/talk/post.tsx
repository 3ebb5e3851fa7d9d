import type { Post } from "../../ledger/posts/posts.ts";
import { type ApiCall, callOf } from "../data/data-api.ts";
import { pagePathOf } from "../navigation/navigation.ts";
import { Actor, capitalised, SourceStatusBadge } from "../ui/badges.tsx";
import { BriefMarkdown, MarkdownView } from "../ui/markdown-view.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { ChoiceView, OwnProposal } from "./choice.tsx";

/** A note is answered by a note, and a message by a message. Only a note takes `handled`. */
export function replyCall({ id }: Post, text: string, handled: boolean): ApiCall {
  return id.startsWith("note:")
    ? callOf("add_task_note", { note_id: id, body: text, handled })
    : callOf("send_message", { reply_to: id, body: text });
}

/** `isAsked` is for the first page, which shortens a long text and has a row of its own for a proposed vote. */
export function PostBody({ post, isAsked = false }: { post: Post; isAsked?: boolean }) {
  const { card, attachments } = post;
  const Text = isAsked ? BriefMarkdown : MarkdownView;
  return (
    <>
      {post.kind === "file" ? <a href={pagePathOf(post.id)}>{post.body}</a> : <Text text={post.body} />}
      {card && "options" in card && <ChoiceView post={post} card={card} />}
      {!isAsked && <OwnProposal post={post} />}
      {card && "preview" in card && <p class="quotation verbatim muted">{card.preview}</p>}
      {attachments.length > 0 && (
        <p class="row muted">
          Attached
          {attachments.map((id) => (
            <RefLink key={id} id={id} />
          ))}
        </p>
      )}
    </>
  );
}

export function Byline({ post }: { post: Post }) {
  const { id, by, at, kind, task, date, status, mentions } = post;
  return (
    <p class="byline">
      <Actor name={by} />
      <RefLink id={id} />
      {!["message", "reply", "note"].includes(kind) && <span class="tag">{capitalised(kind)}</span>}
      {task && (
        <span>
          on <RefLink id={task} />
        </span>
      )}
      {mentions.length > 0 && <span>to {mentions.join(", ")}</span>}
      {date ? <time dateTime={date}>{date}</time> : <Ago at={at} />}
      <SourceStatusBadge status={status} />
    </p>
  );
}

export function PostRow({ post }: { post: Post }) {
  return (
    <li class="post stack" data-item>
      <Byline post={post} />
      <PostBody post={post} />
    </li>
  );
}
