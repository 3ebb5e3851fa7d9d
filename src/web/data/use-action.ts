import { useRef, useState } from "preact/hooks";
import { asRefusal, type Call, type OperationName, type Output, type Refusal, write } from "./data-api.ts";
import { changes } from "./live.ts";
import { toast } from "./toast.ts";

/** Writes, then has the page read anew and passes on what the ledger had to say. */
export async function perform<Name extends OperationName>(call: Call<Name>, success?: string): Promise<Output<Name>> {
  const reply = await write(call);
  changes.set("anything");
  const remarks = reply.notices.map(({ message }) => message);
  if (success || remarks.length > 0) toast(success, remarks);
  return reply;
}

export interface Action {
  isBusy: boolean;
  refusal: Refusal | undefined;
  /** Does the work, unless some is under way, and keeps its refusal. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false, refusal: undefined });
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
