// The review queue, as the first page shows it.

import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { QUEUE_CODES, type QueueCode } from "../../core/verdict/queue-codes.ts";
import type { QueueRow } from "../../ledger/board/review-queue.ts";
import type { QueueCounts } from "../../ledger/queue/queue.ts";
import { useMayWrite } from "../data/login.ts";
import { useQuery } from "../data/use-query.ts";
import { useAddress } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { More, Section } from "../ui/ui.tsx";
import { QueueNeed } from "./queue-row.tsx";
import { SeveralButton } from "./several.tsx";

/** The one reason that the address narrows the queue to, while the queue has any of those. */
export function useChosenReason({ counts }: QueueCounts): QueueCode | undefined {
  const chosen = useAddress().searchParams.get("reason");
  return QUEUE_CODES.find((code) => code.toLowerCase() === chosen && counts[code]);
}

/** A row that changes is no longer selected, since it is no longer what the person chose. */
const keyOf = ({ id, review_key }: QueueRow) => `${id} ${review_key}`;

export function ReviewQueue({ queue }: { queue: QueueCounts }) {
  const code = useChosenReason(queue);
  const [limit, setLimit] = useState<number>();
  const [chosen, setChosen] = useState<readonly string[]>([]);
  const query = useQuery("review_queue", { code, limit }, ({ type }) => type !== "run_began" && type !== "ran");
  const rows = query.data?.items ?? [];
  const selected = rows.filter((row) => chosen.includes(keyOf(row)));
  const toggle = (key: string) =>
    setChosen(chosen.includes(key) ? chosen.filter((one) => one !== key) : [...chosen, key]);
  const isAll = rows.length > 0 && selected.length === rows.length;
  const tools = useMayWrite(useSpaces().current) && (
    <div class="row end grow">
      <SeveralButton verb="Dismiss" rows={selected.filter((row) => row.is_dismissable)} />
      <SeveralButton verb="Approve" rows={selected.filter((row) => row.is_approvable).slice(0, LIMITS.listLength)} />
      <button type="button" class="button quiet" onClick={() => setChosen(isAll ? [] : rows.map(keyOf))}>
        {isAll ? "Select none" : "Select all"}
      </button>
    </div>
  );
  const total = code ? (queue.counts[code] ?? 0) : queue.total;
  return (
    <div class="review-queue">
      <Section title="Handoffs to review" count={total} tools={tools}>
        <QueryResult query={query}>
          {() => (
            <ul class="panel rows">
              {rows.map((row) => (
                <QueueNeed
                  key={row.id}
                  row={row}
                  isSelected={selected.includes(row)}
                  onToggle={() => toggle(keyOf(row))}
                />
              ))}
            </ul>
          )}
        </QueryResult>
        {rows.length > 0 && <More shown={rows.length} total={total} most={LIMITS.columnCards} onMore={setLimit} />}
      </Section>
    </div>
  );
}
