import type { Row } from "../../store/store.ts";

/** A session without its machine, worktree and reminders. Its new key matches no caller, so nobody resumes it. */
export const withoutMachineDetails = (session: Row<"sessions">): Row<"sessions"> => ({
  ...session,
  seat: `#${session.id}`,
  machine: null,
  worktree: null,
  reminded: null,
});
