import { QUEUE_WORDS } from "../core/verdict/queue-codes.ts";
import type { FieldChange } from "../ledger/events/events.ts";
import type { StoryEntry } from "../ledger/tasks/story.ts";
import { joined } from "../util/text/text.ts";
import { originText } from "./origin-text.ts";
import { trailText } from "./trail-text.ts";

type Shorten = (text: string, length: number) => string;

const REPLANNED = {
  changed: "where its passage has changed",
  gone: "which no longer has it",
  ticked: "where it is ticked: done, unverified",
  unticked: "where it is no longer ticked: reopened",
};

/** Describes what an event's actor did, in words that follow their name. `shorten` cuts the values of an edit. */
export function describeEvent(entry: StoryEntry, shorten: Shorten): string {
  const because = (what: string, why: string | null | undefined) => joined([what, why], ": ");
  switch (entry.type) {
    case "created":
      return "filed it";
    case "imported":
      return `imported it from ${originText(entry)}`;
    case "replanned":
      return `imported its plan, ${REPLANNED[entry.change]}`;
    case "linked":
      return `linked it to the issue ${entry.issue}`;
    case "conflicted":
      return `gave its issue another ${entry.field}, which waits for a choice: ${shorten(entry.value, 200) || "none"}`;
    case "resolved":
      return `kept ${entry.kept === "here" ? "the task's" : "the issue's"} ${entry.fields.join(" and ")}`;
    case "reopened":
      return "opened its issue again";
    case "brought":
      return `brought it from a clone's own ledger, where it was ${entry.old_id}`;
    case "archived":
      return "archived it";
    case "unarchived":
      return "restored it";
    case "adopted":
      return "carried on in a new session";
    case "moved":
      return `moved from ${entry.from} to ${entry.to}`;
    case "edited":
      return `changed ${entry.changes.map((change) => describeChange(change, shorten)).join("; ")}`;
    case "started":
      return because(
        entry.taken_from.length > 0 ? `took it from ${entry.taken_from.join(", ")}` : "started it",
        entry.reason,
      );
    case "failed":
      return because("gave it up as failed", entry.reason);
    case "accepted":
    case "released":
    case "declined":
    case "blocked":
    case "cancelled":
    case "rejected":
      return because(`${entry.type} it`, entry.reason);
    case "noted":
      return because(
        `${entry.reply_to ? `answered ${entry.reply_to} in` : "wrote"} ${entry.note}${entry.status === "current" ? "" : ` (${entry.status})`}`,
        entry.text,
      );
    case "worked":
      return `made revision ${entry.revision} of its work (${entry.act})`;
    case "wrote":
      return `wrote ${entry.ref}`;
    case "revised":
      return `revised ${entry.ref} to version ${entry.version}`;
    case "marked":
      return entry.mark === "handled" ? `handled ${entry.ref}` : because(`${entry.mark} ${entry.ref}`, entry.reason);
    case "unmarked":
      return because(`said that ${entry.ref} is no longer ${entry.mark}`, entry.reason);
    case "answered":
      return `answered ${entry.ref}`;
    case "reported":
      return entry.revised_by
        ? `filed ${entry.report}, corrected by ${entry.revised_by}`
        : because(`filed ${entry.report}`, entry.trail && trailText(entry.trail));
    case "detached":
      return "restricted a task that it was linked to, which cut the link";
    case "space_created":
      return `made ${entry.space}`;
    case "joined":
    case "left":
      return `${entry.type} ${entry.space}`;
    case "bound":
      return `bound a new contract (${entry.operation}), with the checks ${entry.checks.join(", ")}`;
    case "watched":
      return `rested ${entry.check} on being ${entry.expected}: ${entry.paths.join(", ")}`;
    case "reminded":
      return `said that it was done while it was ${entry.verdict}, and was reminded`;
    case "run_began":
      return `began ${entry.check} (${entry.run})`;
    case "ran":
      return `ran ${entry.check}: ${entry.outcome} (${entry.run})`;
    case "handed_off":
      return because(
        `handed it off, ${entry.verdict}${entry.waived ? ` (proof waived: ${entry.waived})` : ""}`,
        entry.text,
      );
    case "approved":
      return because(
        `approved ${entry.requirements.join(", ") || "it"}${entry.own_work ? " (own work)" : ""}`,
        entry.message,
      );
    case "approved_change":
      return because(`approved ${entry.subject}`, entry.message);
    case "rechecked":
      return because(`rechecked it${entry.clean ? " on its own content" : ""}, ${entry.outcome}`, entry.reason);
    case "landed":
      return because(
        `${entry.by_hand ? "saw it merged into" : "landed it on"} ${entry.branch} (${entry.commit.slice(0, 7)})`,
        entry.waived && `proof waived: ${entry.waived}`,
      );
    case "not_witnessed":
      return `checked ${entry.commit.slice(0, 7)}, which does not count: ${entry.reason}`;
    case "witnessed":
      return `saw its checks ${entry.passed ? "pass" : "fail"} on ${entry.commit.slice(0, 7)}`;
    case "dismissed":
      return `dismissed it from the review queue (${entry.reasons.map((code) => QUEUE_WORDS[code]).join(", ")})`;
    case "landing_asked":
      return "asked for it to be landed";
    case "not_landed":
      return `could not land it yet: ${entry.reason}`;
    case "unlanded":
      return `saw that ${entry.branch} no longer has it`;
    case "landing_refused":
      return `could not land it on ${entry.branch}: it ${entry.reason}${entry.run ? ` (${entry.run})` : ""}`;
    case "finished":
      return `moved it to done, ${entry.verdict}`;
    case "admitted":
      return entry.past_gate ? "admitted it, although it lacks what the ledger requires" : "admitted it";
    case "erased":
      return `erased ${entry.subject}`;
    case "retried":
      return "put it back to be tried again";
    case "defined":
      return `put it under ${entry.to ?? "no definition"}${entry.from && entry.from !== entry.to ? `, from ${entry.from}` : ""}`;
    case "verified":
      return `verified ${entry.ref}`;
    case "configured":
      return `set ${entry.key}`;
    case "judged":
      return `saw it to be ${entry.verdict}`;
    case "token_created":
    case "token_revoked":
      return `${entry.type === "token_created" ? "made" : "revoked"} ${entry.token} of ${entry.name}`;
  }
}

function describeChange({ field, from, to }: FieldChange, shorten: Shorten): string {
  const show = (value: unknown) => {
    const text = Array.isArray(value)
      ? value.map((item) => (typeof item === "string" ? item : joined(Object.values(item), " "))).join(", ")
      : String(value ?? "");
    return text === "" ? "none" : typeof value === "number" ? text : `"${shorten(text, 80)}"`;
  };
  return `${field} from ${show(from)} to ${show(to)}`;
}
