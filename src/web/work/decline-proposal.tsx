import { callOf } from "../data/data-api.ts";
import { DialogButton, ReasonDialog } from "../entry/entry-actions.tsx";

export function DeclineProposal(props: { task: string; id: string; revision: number; values: object }) {
  const { task, id, revision, values } = props;
  const dialog = (
    <ReasonDialog
      verb="Decline"
      id={`${id} of ${task}`}
      text={`\`\`\`\n${JSON.stringify(values)}\n\`\`\``}
      effect="The values stay as they are, and the proposal is kept among the revisions."
      label="Why you decline it"
      success="The proposal is declined."
      callFor={(reason) => callOf("work_retire", { task, id, revision, reason })}
    />
  );
  return <DialogButton dialog={dialog}>Decline</DialogButton>;
}
