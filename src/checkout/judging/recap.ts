import { VouchError } from "../../core/errors/errors.ts";
import type { RecapBasis } from "../../core/measurement/model-facts.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Recap } from "../../ledger/recap/recap.ts";
import { projectProfiles } from "../project/project-profiles.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { consult, judgeOf } from "./consultation.ts";

interface Request {
  space?: string | undefined;
  profile?: string | undefined;
}

function askForRecap(workspace: Workspace, request: Request): Promise<Reply<Recap>> {
  const { ledger, checkout, cwd, env } = workspace;
  const profile = projectProfiles(checkout?.root ?? cwd, env).choose(request.profile);
  let { space } = request;
  return consult<Recap, RecapBasis>(workspace, {
    purpose: "recap",
    profile,
    async begin() {
      const opening = await ledger.call("begin_recap", { space }, { measured: { judge: judgeOf(profile) } });
      // The caller may join another space meanwhile.
      if ("space" in opening) space = opening.space;
      return opening;
    },
    finish: (measured) => ledger.call("finish_recap", { space }, { measured }),
  });
}

/** With no model at hand or no budget for one, it is the plain recap, and a notice says why. */
export async function writeRecap(workspace: Workspace, request: Request): Promise<Reply<Recap>> {
  try {
    return await askForRecap(workspace, request);
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    const { code, message, hint } = error;
    if (code !== "over_budget" && (code !== "no_profile" || request.profile !== undefined)) throw error;
    const plain = await workspace.ledger.call("get_recap", { space: request.space, plain: true });
    const isTold = plain.notices.some((notice) => notice.code === "SPACE_BRAIN_BASIC");
    return isTold
      ? plain
      : { ...plain, notices: [...plain.notices, { code: "PLAIN_RECAP", message: `${message} ${hint}` }] };
  }
}
