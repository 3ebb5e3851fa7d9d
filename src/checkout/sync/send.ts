// Turns one of the ledger's writes into requests, and their replies into its outcome.

import type { Outcome, Write } from "../../core/sync/sync.ts";
import { Api, isLost, isMissing, type Response } from "./api.ts";
import { labelsOf, type RawIssue, type Tracker } from "./tracker.ts";

/** `lost` means that it may or may not have arrived. */
export type Sent = Outcome | { result: "lost" } | { result: "limited"; wait: number };

const DROPPED = "GitHub does not take it, as happens where an account has no access to the repository.";

const isSame = (one: string) => (other: string) => one.toLowerCase() === other.toLowerCase();

function outcomeOf(response: Response, read: (data: RawIssue) => Partial<Outcome> = () => ({})): Sent {
  const wait = Api.waitAskedBy(response);
  if (wait !== undefined) return { result: "limited", wait };
  if (isLost(response)) return { result: "lost" };
  if (response.status >= 300)
    return { result: "refused", why: `GitHub answered ${response.status}: ${response.message}` };
  // A reply can break off after its status.
  if (response.status !== 204 && typeof response.data !== "object") return { result: "lost" };
  return { result: "done", ...read(response.data as RawIssue) };
}

const timeOf = ({ updated_at }: RawIssue) => ({ updated_at: Date.parse(updated_at) });

/** Labels and dependencies are changed one by one, so that nobody's edit of another is overwritten. */
export async function send(tracker: Tracker, number: number, write: Write): Promise<Sent> {
  const { api } = tracker;
  const issues = `${tracker.path}/issues`;
  const issue = `${issues}/${number}`;
  const patch = async (data: object) => outcomeOf(await api.write("PATCH", issue, data), timeOf);
  switch (write.kind) {
    case "create": {
      const response = await api.write("POST", issues, { title: write.title, body: write.text });
      return outcomeOf(response, (made) => ({ made: made.number, ...timeOf(made) }));
    }
    case "title":
      return patch({ title: write.text });
    case "text":
      return patch({ body: write.text });
    case "state":
      return patch(write.state === "open" ? { state: "open" } : { state: "closed", state_reason: write.state });
    case "label": {
      if (!write.is_added)
        return outcomeOf(await api.write("DELETE", `${issue}/labels/${encodeURIComponent(write.label)}`));
      const response = await api.write("POST", `${issue}/labels`, { labels: [write.label] });
      const isTaken = () => labelsOf(response.data as RawIssue["labels"]).some(isSame(write.label));
      return outcomeOf(response, () => (isTaken() ? {} : { result: "refused", why: DROPPED }));
    }
    case "assignee": {
      const { login, others } = write;
      // GitHub would silently drop one who cannot be assigned, and the old assignee with them.
      const check = login && (await api.once(`${tracker.path}/assignees/${login}`));
      if (check && isMissing(check)) return { result: "refused", why: DROPPED };
      if (check && check.status !== 204) return outcomeOf(check);
      // It is one request, so that a kill cannot leave the issue with both.
      const wanted = login ? [...others, login] : others;
      return outcomeOf(await api.write("PATCH", issue, { assignees: wanted }), (after) => {
        const logins = (after.assignees ?? []).map((one) => one.login);
        const isTaken = login ? logins.some(isSame(login)) : !logins.some(isSame(write.old));
        return isTaken ? timeOf(after) : { result: "refused", why: DROPPED };
      });
    }
    case "parent": {
      const sub_issue_id = await tracker.idOf(number);
      return outcomeOf(
        write.issue === 0
          ? await api.write("DELETE", `${issues}/${write.old}/sub_issue`, { sub_issue_id })
          : await api.write("POST", `${issues}/${write.issue}/sub_issues`, { sub_issue_id, replace_parent: true }),
      );
    }
    case "after": {
      const [issue_id, path] = [await tracker.idOf(write.issue), `${issue}/dependencies/blocked_by`];
      if (issue_id === undefined) return { result: "unsent" };
      return outcomeOf(
        await (write.is_added ? api.write("POST", path, { issue_id }) : api.write("DELETE", `${path}/${issue_id}`)),
      );
    }
    case "comment":
    case "status": {
      const [method, path] =
        write.comment === null ? ["POST", `${issue}/comments`] : ["PATCH", `${issues}/comments/${write.comment}`];
      return outcomeOf(await api.write(method, path, { body: write.text }), ({ id }) => ({ made: id }));
    }
    case "extra_status":
      return outcomeOf(await api.write("DELETE", `${issues}/comments/${write.comment}`));
  }
}
