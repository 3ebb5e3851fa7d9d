import type { Output } from "../../../app/operations.ts";
import type { CommitProof } from "../../../checkout/attest/verify-commit.ts";
import { joined, shellWord, someOf } from "../../../util/text/text.ts";
import { localTime, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";

const short = (commit: string) => commit.slice(0, 7);

export function renderAttested(reply: Output<"attest">, screen: Screen): Rendering {
  const { task, commit, verdict, result, output, public_key, envelope } = reply;
  const subject = commit === null ? task : short(commit);
  const what = commit === null ? "" : `, with ${shorten(task, 200, screen)},`;
  const said = `${screen.paint("bold", subject)}${what} attested as ${result} (${paintVerdict(verdict, screen)})`;
  if (output === null)
    return { lines: [JSON.stringify(envelope), `${said}.`], next: `vouch attest ${subject} --output FILE` };
  return {
    lines: [`${said}, in ${output}.`],
    next:
      result === "PASSED"
        ? `vouch attest verify ${shellWord(output)} --key ${public_key === null ? "PUBLIC" : shellWord(public_key)}`
        : `vouch ${commit === null ? "status" : "blame"} ${subject}`,
  };
}

const lineOn = (screen: Screen) => (holds: boolean | null, text: string) =>
  `${holds ? screen.paint("green", "✓") : screen.paint("red", "✗")} ${text}`;

function rejectionLines({ rejected }: Output<"verify_attestation">, screen: Screen): string[] {
  return rejected.map(({ task, by, at, reason }) =>
    lineOn(screen)(
      false,
      joined([`${task} was rejected since, by ${by}, ${localTime(at)}`, reason && shorten(reason, 200, screen)], ": "),
    ),
  );
}

function landingLines(
  { commit, trailers, has_proof, tree_fits, tested_commit }: CommitProof,
  screen: Screen,
): string[] {
  const line = lineOn(screen);
  const text = (value: string) => shorten(value, 200, screen);
  const names = text(someOf([...trailers.task, ...trailers.branch]));
  if (!has_proof)
    return [
      line(
        false,
        names ? `${short(commit)} names ${names}, but has no proof of its own` : `${short(commit)} carries no proof`,
      ),
    ];
  const tested =
    tested_commit === commit ? "this commit's tree" : `${short(tested_commit ?? "")}, the last commit of its landing`;
  const detail = (label: string, values: string[]) =>
    values.slice(0, DETAILS_SHOWN).map((value) => `    ${label}${text(value)}`);
  return [
    line(
      trailers.verdict[0] === "verified",
      `${short(commit)} says that ${names} was ${text(trailers.verdict.join())}`,
    ),
    ...detail("Waived: ", trailers.waiver),
    ...detail("Approved: ", trailers.approvals),
    line(
      tree_fits,
      tree_fits ? "It has the tree that it was landed with" : "It has been amended or rebased since it was landed",
    ),
    ...(tree_fits && !tested_commit
      ? [line(false, "No commit of its landing here has the tree on which the checks ran")]
      : []),
    ...(tested_commit
      ? [
          line(trailers.checks.length > 0, `${trailers.checks.length > 0 ? "The" : "No"} checks ran on ${tested}`),
          ...detail("", trailers.checks),
        ]
      : []),
  ];
}

const DETAILS_SHOWN = 32;

export function renderVerification(reply: Output<"verify_attestation">, screen: Screen): Rendering {
  const { attested, matches, changes, landing } = reply;
  const line = lineOn(screen);
  if (landing) {
    const warning = landing.has_proof ? ["This is unsigned: anybody who can commit can write such trailers."] : [];
    return { lines: [...landingLines(landing, screen), ...rejectionLines(reply, screen), ...warning] };
  }
  if (!attested) return { lines: [line(false, "That key did not sign it, or it has been altered since.")] };
  const { task, title, result, verdict, attested_at, approvals, commit } = attested;
  const subject = commit ? `the landing of ${shorten(task, 200, screen)} in ${short(commit)}` : task;
  const differing = changes?.total ? someOf(changes.paths, changes.total) : undefined;
  return {
    lines: [
      line(true, `Signed with that key, ${localTime(attested_at)}`),
      line(result === "PASSED", `${result}: ${subject} was ${verdict}: ${shorten(title, 200, screen)}`),
      ...approvals.map(
        ({ requirement, of, by }) => `    ${requirement}, approved by ${by}: ${shorten(of, 200, screen)}`,
      ),
      ...rejectionLines(reply, screen),
      line(
        matches,
        matches
          ? "This checkout is the attested content"
          : joined(["This checkout is not the attested content", differing], ": "),
      ),
    ],
  };
}
