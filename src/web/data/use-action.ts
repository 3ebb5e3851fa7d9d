import { useRef, useState } from "preact/hooks";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { type ApiCall, asRefusal, type OperationName, type Output, type Refusal, writeOperation } from "./data-api.ts";
import { changes } from "./live.ts";
import { toast } from "./toast.ts";

/** These come with every call, and say what the first page and its count already show. */
const ON_FIRST_PAGE: NoticeCode[] = ["MORE_NEWS", "TASK_IDLE", "TASK_UNSTARTED", "BLOCK_UNHEARD"];

/** Makes a write, then refreshes the page's queries and shows the ledger's notices. */
export async function perform<Name extends OperationName>(
  call: ApiCall<Name>,
  success?: string,
): Promise<Output<Name>> {
  const reply = await writeOperation(call);
  changes.set("anything");
  const remarks = reply.notices.filter(({ code }) => !ON_FIRST_PAGE.includes(code)).map(({ message }) => message);
  if (success || remarks.length > 0) toast(success, remarks);
  return reply;
}

export interface ActionState {
  isBusy: boolean;
  refusal: Refusal | undefined;
  /** Runs `work` unless an earlier run is pending, and keeps any refusal. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): ActionState {
  const [state, setState] = useState<Omit<ActionState, "run">>({ isBusy: false, refusal: undefined });
  // A second click can come before the first has been rendered.
  const isRunning = useRef(false);
  return {
    ...state,
    async run(work) {
      if (isRunning.current) return;
      isRunning.current = true;
      setState({ isBusy: true, refusal: undefined });
      const refusal = await work().then(() => undefined, asRefusal);
      isRunning.current = false;
      setState({ isBusy: false, refusal });
    },
  };
}
