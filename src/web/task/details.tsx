import { describeObstacle } from "../../core/task/obstacle.ts";
import { HIDDEN_TASK, PRIORITY_NAMES, type TaskStatus } from "../../core/task/task.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import { landedText, readersOf, termRows } from "../../wording/wording.ts";
import { useQuery } from "../data/use-query.ts";
import { withParams } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { Actor, capitalised, SourceStatusBadge, STATUS_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { Ago, exactTime } from "../ui/time.tsx";
import { FactList, type FactRow, Section } from "../ui/ui.tsx";

interface RelativesProps {
  title: string;
  tasks: { id: string; title: string; status: TaskStatus }[];
  total?: number;
}

function Relatives({ title, tasks, total = tasks.length }: RelativesProps) {
  if (tasks.length === 0) return null;
  return (
    <Section title={title}>
      <ul class="relatives">
        {tasks.map(({ id, title, status }) => (
          <li key={id}>
            <a href={`/tasks/${id}`}>
              <StatusIcon {...STATUS_APPEARANCES[status]} />
              <span class="id">{id}</span>
              <span class="grow">{title}</span>
              <span class="unseen">{STATUS_APPEARANCES[status].word}</span>
            </a>
          </li>
        ))}
      </ul>
      {total > tasks.length && <p class="muted">And {(total - tasks.length).toLocaleString()} more.</p>}
    </Section>
  );
}

function Dependencies({ task: { id, after, blocks } }: { task: TaskStory }) {
  const near = useQuery("dependency_graph", { around: id, depth: 1 }, ({ task }) =>
    [id, ...after, ...blocks].includes(task ?? ""),
  );
  const among = (ids: string[]) => near.data?.tasks.filter((other) => ids.includes(other.id)) ?? [];
  return (
    <>
      <Relatives title="Comes after" tasks={among(after)} total={after.length} />
      <Relatives title="Blocks" tasks={among(blocks)} total={blocks.length} />
      <a href={withParams("/graph", { around: id })}>See it in the graph</a>
    </>
  );
}

export function Details({ task }: { task: TaskStory }) {
  const space = useSpaces().all.length > 1 ? task.space : undefined;
  const refusal = task.landing_refusal;
  const holders = task.holder ? [task.holder, ...task.co_claimants] : [];
  const labels = task.labels.map((label) => (
    <a key={label} class="tag" href={withParams("/board", { space, label })}>
      {label}
    </a>
  ));
  const sources = task.sources.map(({ id, status }) => (
    <p key={id} class="row">
      <RefLink id={id} /> <SourceStatusBadge status={status} />
    </p>
  ));
  const terms = task.terms ? termRows(task.terms).map(([label, value]): FactRow => [capitalised(label), value]) : [];
  return (
    <aside class="details" aria-label="Details">
      <FactList
        rows={[
          ["Priority", `P${task.priority}, ${PRIORITY_NAMES[task.priority]}`],
          ["Landed", landedText(task)],
          ["Sent back", refusal && `On ${refusal.branch} it ${describeObstacle(refusal)}.`],
          ["Holder", holders.map((name) => <Actor key={name} name={name} />)],
          ["Claim ends", task.lease_ends_at && exactTime(task.lease_ends_at)],
          ["Assignee", task.assignee && <Actor name={task.assignee} />],
          ["Filed by", <Actor name={task.creator} />],
          ["Filed", <Ago at={task.created_at} />],
          ["Labels", labels.length > 0 && <span class="row">{labels}</span>],
          ["Space", space],
          ["Readers", readersOf(task)],
          ["Subtask of", task.parent && <RefLink id={task.parent} />],
          ["Waits on", task.waits_on_hidden && capitalised(HIDDEN_TASK)],
          ["Rests on", sources],
          ["Definition", task.definition && <LinkedText text={task.definition} />],
          ...terms,
          ...(["provides", "consumes"] as const).map(
            (side): FactRow => [
              capitalised(side),
              task.contracts.flatMap((item) => (item.side === side ? item.name : [])).join(", "),
            ],
          ),
        ]}
      />
      <Relatives title="Subtasks" tasks={task.subtasks} />
      {task.after.length + task.blocks.length > 0 && <Dependencies task={task} />}
    </aside>
  );
}
