// The revise workflow: a plan's editing passes, applied to one note in turn.

import { resolve } from "node:path";
import { dump } from "js-yaml";
import { VouchError } from "../../core/errors/errors.ts";
import { readText } from "../../system/files/files.ts";
import { askGit } from "../../system/git/git.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { plural, quoted, shellWord, someOf, unique } from "../../util/text/text.ts";
import type { ReviseRequest } from "../doc-review.ts";
import { callersPath } from "../documents/layout.ts";
import { type Bounds, holdsClaim } from "../editing/bounds.ts";
import { applyChoices, type ChoiceContext, choicesText, outcomesOfChoices } from "../editing/choices.ts";
import { boundsInWords, type Edit, editRequest } from "../editing/edit-request.ts";
import { runWorkflow } from "../editing/editing.ts";
import type { Editor, Request } from "../editing/editor.ts";
import { diffOf, publish } from "../editing/publish.ts";
import { aroundSection } from "../editing/text-structure.ts";
import { Halt } from "../editing/workflow-report.ts";
import { Rejection } from "../model-answers/model-answers.ts";
import { KEY_LENGTH } from "../review-runs/amend-run.ts";
import type { Asked } from "../review-runs/recorded-calls.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { readInRun } from "../review-runs/run-folder.ts";
import { ORDERED, PASSES, type Plan, parsePlan } from "./pass-plan.ts";

const PLAN = "plan.yaml";

/** Applies a plan's passes to one note, each to the text that the last one left. */
export function revise(context: ReviewContext, request: ReviseRequest) {
  return runWorkflow(context, request, {
    name: "revise",
    options(earlier) {
      const modes = "Give --plan FILE for work that you have fixed, or --assess to have a model plan it.";
      if (request.plan !== undefined && request.assess)
        throw new VouchError("invalid_input", "--plan and --assess do not go together.", modes);
      const given = request.plan === undefined ? undefined : planAt(context, request.plan);
      const plan = given ?? (request.assess ? "assess" : earlier?.plan);
      if (!plan) throw new VouchError("invalid_input", `There is no plan for this text of ${request.note}.`, modes);
      const { purpose, defend } = request;
      if (plan === "assess") return { plan, purpose: purpose ?? earlier?.purpose, defend: defend ?? earlier?.defend };
      if (purpose === undefined && defend === undefined) return { plan };
      throw new VouchError(
        "invalid_input",
        "--purpose and --defend are for --assess, and a fixed plan has its own.",
        "Put them in the plan, and give it as --plan.",
      );
    },
    perform,
  });
}

function planAt({ layout: { cwd } }: ReviewContext, file: string): { text: string } {
  const text = readText(resolve(cwd, file));
  parsePlan(file, text);
  return { text };
}

async function perform(editor: Editor): Promise<"published" | "no-change"> {
  const { note } = editor.subject;
  const plan = await planOf(editor);
  for (const { pass } of plan.passes) editor.mark(pass, "pending");
  // Otherwise a typing mistake would silently switch a bound off.
  const unheld = [
    ...plan.passes.flatMap(({ scope }) =>
      scope && !aroundSection(note.markdown.content, scope) ? `the scope ${quoted(scope)} is no heading` : [],
    ),
    ...plan.defend.flatMap((claim) =>
      holdsClaim(note.text, claim) ? [] : `${quoted(claim)} is not there word for word`,
    ),
  ];
  if (unheld.length > 0)
    editor.notices.push({
      code: "UNHELD",
      message: `Only the model sees to some of the plan, since in the note ${someOf(unheld)}.`,
    });
  // A missing key or a broken instruction is reported before the first pass is paid for.
  for (const { pass } of plan.passes.filter((entry) => !whySkipped(entry, plan))) {
    editor.profile(PASSES[pass].effort);
    editor.instruction(pass);
  }

  let [text, problem] = [note.text, undefined as Halt | undefined];
  for (const entry of plan.passes) {
    const asked = await runPass(editor, plan, entry, text);
    if ("text" in asked) {
      text = asked.text;
      editor.mark(entry.pass, asked.state, asked.reason);
      if (asked.state === "applied") editor.show(`passes/${entry.pass}/text.md`, text);
    } else {
      if (asked.state === "not-run") throw editor.unanswered(entry.pass, asked);
      editor.mark(entry.pass, "problem", asked.reason);
      problem ??= editor.unanswered(entry.pass, asked);
    }
  }
  if (problem) throw problem;
  if (text === note.text) return "no-change";
  await publish(editor, text, { plan });
  return "published";
}

const ASSESSMENT = `Answer with your assessment, and end with the plan as YAML in a code fence:

\`\`\`yaml
purpose: What the note is for, and for whom.
defend:
  - A claim that the revision must not lose or weaken.
passes:
  - pass: readability-and-flow
    scope: A heading of the note. Leave it out for the whole.
stop: null
\`\`\`

List each pass at most once, and these in this order: ${ORDERED.join(", ")}. The others may stand anywhere.
Put text that holds a colon in quotes. To have nothing done, give stop a reason.`;

/** The plan that is in force. The copy in the run is for reading: an edit to it counts once it is given as --plan. */
async function planOf(editor: Editor): Promise<Plan> {
  const { record, subject, fileCache } = editor;
  const text = typeof record.plan === "object" ? record.plan.text : await assess(editor);
  editor.show(PLAN, text);
  const file = `${subject.folder.path}/${PLAN}`;
  if (readInRun(subject.folder, PLAN) !== text)
    fileCache.report(file, "It was edited, which counts only once it is given as --plan.");
  const plan = parsePlan(file, text);
  if (plan.stop === null) return plan;
  const [note, copy] = [subject.note.path, file].map((path) => shellWord(callersPath(fileCache.layout, path)));
  const what = `The plan stops the revision: ${plan.stop} To go on all the same, set its stop to null and give it as the plan.`;
  throw new Halt("stopped", { what, file, command: `vouch review run revise ${note} --plan ${copy}` });
}

async function assess(editor: Editor): Promise<string> {
  const { brief, purpose, defend = [] } = editor.record;
  const { answer, plan } = await editor.need({
    job: "assess",
    step: "assess",
    form: ASSESSMENT,
    inputs: { purpose, defend: bulleted(defend), brief: brief?.text, note: editor.subject.note.text },
    accept(answer) {
      const text = `${yamlIn(answer)}\n`;
      const made = asModelsFault(() => parsePlan("its plan", text));
      if (purpose === undefined && defend.length === 0) return { answer, plan: text };
      // What the operator has fixed holds, whatever the model made of it.
      const held = { ...made, purpose: purpose ?? made.purpose, defend: unique([...defend, ...made.defend]) };
      const plan = dump(held, { lineWidth: -1 });
      asModelsFault(() => parsePlan("its plan", plan));
      return { answer, plan };
    },
  });
  editor.show("assessment.md", `${answer}\n`);
  editor.mark("assess", "done");
  return plan;
}

const bulleted = (claims: readonly string[]) => claims.map((claim) => `- ${claim}`).join("\n");

function yamlIn(answer: string): string {
  const fenced = [...answer.matchAll(/^```(?:ya?ml|json)? *\n(.*?)\n?^```/gms)].at(-1)?.[1];
  const yaml = fenced ?? (/^- passage:/.test(answer) ? answer : /^`?(\[\])`?$/m.exec(answer)?.[1]);
  if (yaml === undefined) throw new Rejection("it has no code fence of YAML");
  return yaml;
}

/** Turns an input error into a `Rejection`, so that the model is asked again. */
function asModelsFault<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof VouchError ? new Rejection(`in ${error.message} ${error.hint.replace(/\.$/, "")}`) : error;
  }
}

type Entry = Plan["passes"][number];

function whySkipped({ pass }: Entry, { defend }: Plan): string | undefined {
  if (pass === "split-out-a-treatment") return "It would write a second file, which is for a person to do.";
  return pass === "narrow-overclaims" && defend.length === 0
    ? "The plan defends no claim, so nothing says how far to narrow."
    : undefined;
}

async function runPass(
  editor: Editor,
  plan: Plan,
  entry: Entry,
  text: string,
): Promise<Edit | Exclude<Asked<Edit>, { state: "answered" }>> {
  const { pass, scope } = entry;
  const { effort, selects } = PASSES[pass];
  const { path } = editor.subject.note;
  const changes = pass === "audit-a-prior-pass" ? await priorChanges(editor, text) : undefined;
  const reason =
    whySkipped(entry, plan) ??
    (changes === "" ? "No earlier pass or uncommitted edit has changed the note." : undefined);
  if (reason) return { state: "skipped", text, reason };

  const bounds: Bounds = { ...PASSES[pass].bounds, defended: plan.defend, scope: scope ?? undefined };
  const inputs = {
    purpose: plan.purpose,
    defend: bulleted(plan.defend),
    scope: scope ?? undefined,
    brief: editor.record.brief?.text,
    changes,
  };
  const request = { job: pass, step: pass, effort, inputs };
  if (selects) return select(editor, request, { path, text, bounds });
  const asked = await editor.ask(editRequest(path, text, bounds, request));
  return asked.state === "answered" ? asked.value : asked;
}

/** What this run's passes have changed so far, or else what the note has that is not committed. */
async function priorChanges(editor: Editor, text: string): Promise<string> {
  const { note } = editor.subject;
  const call = { cwd: editor.fileCache.layout.root, env: editor.context.env };
  const committed = () =>
    askGit(["show", `HEAD:./${note.path}`], call).then(
      (old) => old && editor.fileCache.layout.secrets.maskProse(old),
      () => null,
    );
  const before = text === note.text ? ((await editor.capture("committed", committed)) ?? text) : note.text;
  const [old, now] = [before, text].map((one) => `${one.replace(/\r\n?/g, "\n").trimEnd()}\n`) as [string, string];
  return old === now ? "" : diffOf(note.path, old, now);
}

const SELECTION = `Answer with the replacements that you propose, as a YAML list in a code fence, or with the list [] for none:

\`\`\`yaml
- passage: "Words of the note, copied exactly. Enough of them to occur only once."
  replacement: "What is to stand in their place."
  why: "What the reader gains."
\`\`\`

No two passages overlap. Each replacement must read well whether or not the others are made, since a person chooses among them.`;

/** A pass whose changes the operator chooses from. */
async function select(
  editor: Editor,
  request: Omit<Request<unknown>, "form" | "accept" | "textOf">,
  choosing: ChoiceContext,
): ReturnType<typeof runPass> {
  const { job: pass, inputs } = request;
  const { text, bounds } = choosing;
  const asked = await editor.ask({
    ...request,
    form: `${SELECTION}\n${boundsInWords(bounds)}`,
    inputs: { ...inputs, note: text },
    accept: (answer) => asModelsFault(() => applyChoices("its list", yamlIn(answer), choosing)),
    textOf: ({ edited }) => edited,
  });
  if (asked.state !== "answered") return asked;
  const proposed = asked.value.choices;
  if (proposed.length === 0) return { state: "no-change", text, reason: "It proposed nothing." };

  const file = `passes/${pass}/selection.yaml`;
  const key = fingerprint([pass, choosing, inputs, proposed]).slice(0, KEY_LENGTH);
  const apply = (list: string) => applyChoices(`${editor.subject.folder.path}/${file}`, list, choosing);
  editor.keep(`passes/${pass}/choosing.json`, choosing);
  editor.mark(pass, "waiting");
  const what = `Choose among ${plural(proposed.length, "replacement")} that ${pass} proposes: edit the list as you see fit, then approve it.`;
  const proposal = { file, key, texts: { [file]: choicesText(proposed) }, isEditable: true };
  const { choices, edited } = apply(await editor.approved(proposal, what, file, apply));
  const failure = await editor.validation.newFailureIn(edited);
  if (failure) {
    editor.mark(pass, "problem", `The text ${failure}.`);
    throw editor.awaiting(proposal, `With this list, the text ${failure}. Change the list, then approve it again.`);
  }
  const fate = outcomesOfChoices(proposed, choices);
  editor.keep(`passes/${pass}/choices-${key}.json`, fate);
  return {
    state: edited === text ? "no-change" : "applied",
    text: edited,
    reason: `${fate.accepted.length} accepted, ${fate.rejected.length} rejected.`,
  };
}
