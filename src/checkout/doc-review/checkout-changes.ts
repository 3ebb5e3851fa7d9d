import { VouchError } from "../../core/errors/errors.ts";
import type { Layout } from "../../doc-review/documents/layout.ts";
import type { CheckoutChanges } from "../../doc-review/review-runs/review-context.ts";
import { git, headCommit } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { hashFile, statFile } from "../snapshot/blob.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Notes the checkout's state, and returns a function that says what has changed since. Outside git, that gives null. */
export async function watchCheckout(
  { checkout, env }: Workspace,
  { root, state }: Layout,
): Promise<() => Promise<CheckoutChanges | null>> {
  if (!checkout?.repository) return async () => null;
  async function look() {
    const call = { cwd: root, env };
    const [status, head] = await Promise.all([
      git(["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"], call),
      headCommit(call),
    ]);
    const lines = status.toString("latin1").split("\0").filter(Boolean);
    const paths = new Map(
      lines.map((line) => [displayPath(line.slice(3)), `${line.slice(0, 2)} ${digestOf(root, line.slice(3))}`]),
    );
    return { paths, head };
  }
  const before = await look();
  return async () => {
    const after = await look();
    const paths = unique([...before.paths.keys(), ...after.paths.keys()]).filter(
      (path) => !path.startsWith(`${state}/`),
    );
    return {
      changed: paths.filter((path) => before.paths.get(path) !== after.paths.get(path)).sort(),
      head_moved: before.head !== after.head,
    };
  };
}

function digestOf(root: string, path: string): string | undefined {
  try {
    const stats = statFile(root, path);
    return stats && hashFile(root, path, stats);
  } catch (error) {
    // A file that cannot be read is no reason to refuse a review of others.
    if (error instanceof VouchError) return undefined;
    throw error;
  }
}
