import { acknowledge } from "./inbox/acknowledge.ts";
import { catchUp, checkMentions, workInbox } from "./inbox/catch-up.ts";
import { pollWakes, stopListening } from "./inbox/wakes.ts";
import { search } from "./search/search.ts";
import { writeFile } from "./sources/assets.ts";
import { addChronicleEntry } from "./sources/chronicle.ts";
import { disputeSource, retireSource } from "./sources/doubt.ts";
import { impact } from "./sources/impact.ts";
import { reviseNote } from "./sources/revise.ts";
import { shareContext } from "./sources/share.ts";
import { getSpaceContext } from "./spaces/overview.ts";
import { createSpace, joinSpace, leaveSpace, listSpaces } from "./spaces/spaces.ts";
import { confirmProposal } from "./talk/answers.ts";
import { doc, event, poll } from "./talk/cards.ts";
import { sendMessage } from "./talk/messages.ts";
import { pin } from "./talk/pins.ts";

// Apart from operations.ts, so that the everyday commands' bundle can leave them out.

export const knowledgeOperations = {
  share_context: shareContext,
  revise_note: reviseNote,
  dispute_source: disputeSource,
  retire_source: retireSource,
  add_chronicle_entry: addChronicleEntry,
  write_file: writeFile,
  impact,
  search,
  send_message: sendMessage,
  poll,
  event,
  doc,
  pin,
  confirm_proposal: confirmProposal,
  catch_up: catchUp,
  work_inbox: workInbox,
  check_mentions: checkMentions,
  acknowledge,
  list_spaces: listSpaces,
  create_space: createSpace,
  join_space: joinSpace,
  leave_space: leaveSpace,
  get_space_context: getSpaceContext,
};

export const listenerOperations = { poll_wakes: pollWakes, stop_listening: stopListening };
