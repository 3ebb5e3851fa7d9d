import type { Row } from "../../store/store.ts";

/** A session without where it sat or what it was told. No caller has the seat that it gets, so none resumes it. */
export const withoutWhereabouts = (session: Row<"sessions">): Row<"sessions"> => ({
  ...session,
  seat: `#${session.id}`,
  machine: null,
  worktree: null,
  reminded: null,
});
