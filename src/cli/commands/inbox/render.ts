import type { Output } from "../../../app/operations.ts";
import type { Page } from "../../../ledger/context/paging.ts";
import type { Item } from "../../../ledger/notifications/items.ts";
import type { QueueItem } from "../../../ledger/queue/queue-item.ts";
import { plural } from "../../../util/text/text.ts";
import { moreOf, type Rendering, type Screen } from "../../output/output.ts";
import { taskRows } from "../tasks/render-lists.ts";
import { queueLines } from "./render-queue.ts";

/** Lists each item with its command. Items get a heading for their space if any is outside the default one. */
export function itemLines(items: readonly Item[], { paint }: Screen): string[] {
  const withSpace = items.some(({ space }) => space !== "main");
  return items.flatMap(({ space, message, next }, index) => [
    ...(withSpace && space !== items[index - 1]?.space ? [paint("bold", `In ${space}`)] : []),
    `- ${message}`,
    ...(next ? [`    ${paint("cyan", next)}`] : []),
  ]);
}

export function renderItems(none: string) {
  return (page: Page<Item>, screen: Screen): Rendering =>
    page.total === 0
      ? { lines: [none], next: "vouch catch-up" }
      : { lines: itemLines(page.items, screen), more: moreOf(page) };
}

export function renderCatchUp(page: Output<"catch_up">, screen: Screen): Rendering {
  const tasks = page.tasks.length > 0 ? ["Your tasks:", ...taskRows(page.tasks, screen).map((row) => `  ${row}`)] : [];
  const entries = page.items.filter((item): item is QueueItem => "review_key" in item);
  const items = page.items.slice(entries.length);
  const queued = page.queue.others.length > 0 ? 0 : page.queue.total;
  const [count, noun] = [page.total - queued, queued > 0 ? "other item" : "item"];
  const waiting =
    count > 0
      ? [`${plural(count, noun)} ${count === 1 ? "waits" : "wait"} for you${items.length > 0 ? ":" : ", after those."}`]
      : [];
  const own = page.total === 0 ? ["Nothing waits for you."] : [...waiting, ...itemLines(items, screen)];
  const queue = queueLines(page.queue, entries, screen);
  const [task] = page.tasks;
  const work = task
    ? `vouch ${task.status === "doing" ? "status" : "start"} ${task.id}`
    : page.has_work_to_land
      ? "vouch land"
      : "vouch ready";
  return {
    lines: [...tasks, ...(entries.length > 0 ? [...queue, ...own] : [...own, ...queue])],
    more: moreOf(page),
    next: page.items[0] ? `vouch show ${page.items[0].id}` : work,
  };
}

export function renderListen({ items, total, cursor, ended }: Output<"listen">, screen: Screen): Rendering {
  const silence = ended === "timeout" && total === 0 ? ["Nothing woke you."] : [];
  return {
    lines: [...itemLines(items, screen), ...silence],
    next: `vouch listen ${ended === "woken" ? "--once " : ""}--cursor ${cursor}`,
  };
}

export function renderAcknowledged({ closed }: Output<"acknowledge">): Rendering {
  return { lines: [closed === 0 ? "Nothing was open." : `${plural(closed, "item")} closed.`], next: "vouch catch-up" };
}
