// The pages of one note, message, run, report or session.

import { API } from "../../core/operation/protocol.ts";
import { trailText } from "../../wording/trail-text.ts";
import { readersOf } from "../../wording/wording.ts";
import { useMayWrite } from "../data/login.ts";
import { useShown } from "../data/use-query.ts";
import { Byline, PostBody, PostRow, replyCall } from "../talk/post.tsx";
import { capitalised } from "../ui/badges.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Composer } from "../ui/composer.tsx";
import { Icon } from "../ui/icon.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { DetailPage, FactList, Page, Section } from "../ui/ui.tsx";
import { Dependants } from "./dependants.tsx";
import { type Entry, EntryActions } from "./entry-actions.tsx";
import { MarkLine, Standing } from "./standing.tsx";
import { Versions } from "./versions.tsx";

/** A note, a message, a chronicle entry or an asset. */
export function EntryPage({ id }: { id: string }) {
  const query = useShown<"note">({ id }, ({ ref }) => ref !== null);
  return (
    <DetailPage id={id} query={query}>
      {(entry) => <Opened entry={entry} />}
    </DetailPage>
  );
}

function AssetBody({ entry: { path, body, lines, bytes, complete } }: { entry: Entry }) {
  if (!lines) return <p class="muted">It is not text in UTF-8 or UTF-16, and has {bytes.toLocaleString()} bytes.</p>;
  return (
    <>
      {complete && path?.endsWith(".md") ? <MarkdownView text={body} /> : <CodeBlock text={body} />}
      {!complete && (
        <p class="muted">
          These are the first {lines.to} of {lines.total} lines. Download it for the rest.
        </p>
      )}
    </>
  );
}

function Tools({ entry }: { entry: Entry }) {
  return (
    <div class="row push">
      {entry.type === "asset" && (
        <a class="button" download href={`${API}/assets/${entry.id.replace("asset:", "")}`}>
          <Icon name="download" /> Download
        </a>
      )}
      {useMayWrite(entry.space) && <EntryActions entry={entry} />}
    </div>
  );
}

function Thread({ entry }: { entry: Entry }) {
  const { id, thread, thread_total } = entry;
  const [opener, ...replies] = thread;
  const mayWrite = useMayWrite(entry.space);
  const posts = opener && opener.id !== id ? thread : replies;
  const leftOut = thread_total - thread.length;
  if (posts.length === 0 && !mayWrite) return null;
  return (
    <Section title="Thread">
      {leftOut > 0 && (
        <p class="muted">
          <a href={`/search?q=in:${opener?.id}`}>{leftOut} earlier replies</a> are left out.
        </p>
      )}
      {posts.length > 0 && (
        <ol class="panel rows">
          {posts.map((post) => (
            <PostRow key={post.id} post={post} />
          ))}
        </ol>
      )}
      {mayWrite && (
        <Composer id={id} label="Write a reply" verb="Reply" callFor={(text) => replyCall(entry, text, false)} />
      )}
    </Section>
  );
}

function Opened({ entry }: { entry: Entry }) {
  const { id, type, replaces, handled } = entry;
  const trails = entry.reports.filter(({ revised_by }) => revised_by === null).map(({ trail }) => trailText(trail));
  return (
    <Page title={entry.path ?? `${capitalised(entry.kind)} by ${entry.by}`} tools={<Tools entry={entry} />}>
      <Standing entry={entry} />
      <article class="panel padded stack">
        <Byline post={entry} />
        {type === "asset" ? <AssetBody entry={entry} /> : <PostBody post={entry} />}
        <FactList
          rows={[
            ["Replaces", replaces && <RefLink id={replaces} />],
            ["Readers", readersOf(entry)],
            ["Trail", trails.length > 0 && <LinkedText text={trails.join(". ")} />],
          ]}
        />
        {handled && <MarkLine verb="Handled" mark={handled} />}
      </article>
      {type !== "msg" && <Dependants id={id} />}
      <Versions id={id} versions={entry.versions} />
      {(type === "note" || type === "msg") && <Thread entry={entry} />}
    </Page>
  );
}
