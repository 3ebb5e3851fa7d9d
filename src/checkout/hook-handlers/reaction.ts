import type { Notice } from "../../core/errors/notices.ts";
import type { Confinement } from "../../core/task/allowed-tools.ts";
import type { Item } from "../../ledger/notifications/items.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import type { CheckRun } from "../runner/check-run.ts";

// What Vouch has to say to an agent after an event, before it is put into words.

type News = Omit<Notice, "code"> & Partial<Pick<Notice, "code">>;

export interface Briefing {
  type: "briefing";
  /** The status of the task or contract that the session works on. */
  status: TaskStatusView | null;
  other_tasks: string[];
  /** How many tasks are ready. They are counted only where the session holds none. */
  ready: number;
  read_only: boolean;
  confinements: Confinement[];
  waiting: { total: number; items: Item[] };
  notices: News[];
}

export type Reaction =
  | Briefing
  | { type: "news"; notices: News[]; read_only: boolean }
  /**
   * `reason` is set if a definition denies the call. Otherwise the session is a read-only inspection, and `unknown`
   * names the tool if Vouch cannot tell what it does.
   */
  | { type: "denial"; reason?: string; unknown?: string }
  | { type: "receipt"; runs: CheckRun[]; status: TaskStatusView }
  /**
   * `link` is the id by which the call can still be linked to a check. `withdrawn` lists the checks that lost a pass.
   */
  | { type: "no-receipt"; why: string; next: string; link?: string | undefined; withdrawn?: string[] }
  /** `isClaim` says that the agent has claimed success in so many words. */
  | { type: "reminder"; status: TaskStatusView; isClaim: boolean };
