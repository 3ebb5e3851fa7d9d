// Threads, their messages and their polls.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { CONTEXT_KINDS, type NoteKind } from "../../core/task/entry-kinds.ts";
import type { Thread } from "../../ledger/board/thread-list.ts";
import { callOf } from "../data/data-api.ts";
import { useMayWrite } from "../data/login.ts";
import { useDraft } from "../data/use-draft.ts";
import { useQuery, useShown } from "../data/use-query.ts";
import { pagePathOf } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { capitalised } from "../ui/badges.tsx";
import { Composer } from "../ui/composer.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Empty, QueryResult, RefusalNotice } from "../ui/load-states.tsx";
import { ShowAll } from "../ui/markdown-view.tsx";
import { Ago } from "../ui/time.tsx";
import { More, Page } from "../ui/ui.tsx";
import { NewPoll } from "./new-poll.tsx";
import { Byline, PostBody } from "./post.tsx";

function WholeBody({ thread }: { thread: Thread }) {
  const { data, refusal } = useShown<"note">({ id: thread.id }, ({ ref }) => ref === thread.id);
  return (
    <>
      <PostBody post={data ?? thread} />
      <RefusalNotice refusal={refusal} />
    </>
  );
}

function ThreadRow({ thread }: { thread: Thread }) {
  const { id, is_cut, replies, last_reply_at } = thread;
  const [isWhole, setWhole] = useState(false);
  const hasThread = last_reply_at !== null || id.startsWith("msg:");
  return (
    <li class="post stack" data-item>
      <Byline post={thread} />
      {isWhole ? <WholeBody thread={thread} /> : <PostBody post={thread} />}
      {(is_cut || hasThread) && (
        <p class="byline">
          {is_cut && <ShowAll isWhole={isWhole} onToggle={setWhole} />}
          {hasThread && (
            <a href={pagePathOf(id)}>
              {replies === 0 ? "Open the thread" : replies === 1 ? "1 reply" : `${replies} replies`}
            </a>
          )}
          {last_reply_at && <Ago at={last_reply_at} />}
        </p>
      )}
    </li>
  );
}

/** `children` is shown while there are no threads. */
function Threads({ of, children }: { of: "messages" | "knowledge"; children: ComponentChildren }) {
  const [limit, setLimit] = useState<number>();
  const query = useQuery("list_threads", { of, space: useSpaces().current, limit }, ({ ref }) => ref !== null);
  return (
    <QueryResult query={query}>
      {({ items, total }) =>
        total === 0 ? (
          children
        ) : (
          <>
            <ol class="panel rows">
              {items.map((thread) => (
                <ThreadRow key={thread.id} thread={thread} />
              ))}
            </ol>
            <More shown={items.length} total={total} most={LIMITS.columnCards} onMore={setLimit} />
          </>
        )
      }
    </QueryResult>
  );
}

export function TalkPage() {
  const { current: space } = useSpaces();
  return (
    <Page title="Talk">
      {useMayWrite(space) && (
        <Composer
          id={`talk ${space}`}
          place={{ space }}
          label="Write a message. An @name asks for an answer"
          verb="Send"
          callFor={(text) => callOf("send_message", { space, body: text })}
        >
          <button type="button" class="button quiet" onClick={() => openDialog(<NewPoll space={space} />)}>
            New poll
          </button>
        </Composer>
      )}
      <Threads of="messages">
        <Empty icon="talk" title="No messages yet">
          People and agents talk here.
        </Empty>
      </Threads>
    </Page>
  );
}

export function NotesPage() {
  const { current: space } = useSpaces();
  const choice = useDraft(`kind of note ${space}`, { kind: "decision" });
  const kind = choice.values.kind as NoteKind;
  return (
    <Page title="Notes">
      {useMayWrite(space) && (
        <Composer
          id={`notes ${space}`}
          place={{ space }}
          label="Write down what others should know"
          verb="Add note"
          callFor={(body) => callOf("add_task_note", { space, kind, body })}
        >
          <select aria-label="Kind" {...choice.bind("kind")}>
            {CONTEXT_KINDS.map((option) => (
              <option key={option} value={option}>
                {capitalised(option)}
              </option>
            ))}
          </select>
        </Composer>
      )}
      <Threads of="knowledge">
        <Empty icon="note" title="No notes yet">
          Decisions, facts and files are kept here, for tasks to cite.
        </Empty>
      </Threads>
    </Page>
  );
}
