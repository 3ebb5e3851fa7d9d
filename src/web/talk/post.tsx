import type { ComponentChildren } from "preact";
import type { Post } from "../../ledger/posts/posts.ts";
import { type Call, callOf } from "../data/data-api.ts";
import { pathOf } from "../navigation/navigation.ts";
import { Actor, capitalised, Standing } from "../ui/badges.tsx";
import { Markdown } from "../ui/markdown-view.tsx";
import { Ref } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { Choice } from "./choice.tsx";

/** A note is answered by a note, and a message by a message. Only a note has to be told that it is `handled`. */
export function replyTo({ id }: Post, text: string, handled: boolean): Call {
  return id.startsWith("note:")
    ? callOf("add_task_note", { note_id: id, body: text, handled })
    : callOf("send_message", { reply_to: id, body: text });
}

export function PostBody({ post }: { post: Post }) {
  const { card, attachments } = post;
  return (
    <>
      {post.kind === "file" ? <a href={pathOf(post.id)}>{post.body}</a> : <Markdown text={post.body} />}
      {card && "options" in card && <Choice post={post} card={card} />}
      {card && "preview" in card && <p class="quotation verbatim muted">{card.preview}</p>}
      {attachments.length > 0 && (
        <p class="row muted">
          Attached
          {attachments.map((id) => (
            <Ref key={id} id={id} />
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
      <Ref id={id} />
      {!["message", "reply", "note"].includes(kind) && <span class="tag">{capitalised(kind)}</span>}
      {task && (
        <span>
          on <Ref id={task} />
        </span>
      )}
      {mentions.length > 0 && <span>to {mentions.join(", ")}</span>}
      {date ? <time dateTime={date}>{date}</time> : <Ago at={at} />}
      <Standing status={status} />
    </p>
  );
}

export function PostRow({ post, children }: { post: Post; children?: ComponentChildren }) {
  return (
    <li class="post stack" data-item>
      <Byline post={post} />
      <PostBody post={post} />
      {children}
    </li>
  );
}
