import type { Output } from "../../../app/operations.ts";
import { joined, shellWord, someOf } from "../../../util/text/text.ts";
import { localTime, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";

export function renderAttested(reply: Output<"attest">, screen: Screen): Rendering {
  const { task, verdict, result, output, public_key, envelope } = reply;
  const said = `${screen.paint("bold", task)} attested as ${result} (${paintVerdict(verdict, screen)})`;
  if (output === null)
    return { lines: [JSON.stringify(envelope), `${said}.`], next: `vouch attest ${task} --output FILE` };
  return {
    lines: [`${said}, in ${output}.`],
    next:
      result === "PASSED"
        ? `vouch attest verify ${shellWord(output)} --key ${public_key === null ? "PUBLIC" : shellWord(public_key)}`
        : `vouch status ${task}`,
  };
}

export function renderVerification(
  { attested, matches, changes }: Output<"verify_attestation">,
  screen: Screen,
): Rendering {
  const line = (holds: boolean | null, text: string) =>
    `${holds ? screen.paint("green", "✓") : screen.paint("red", "✗")} ${text}`;
  if (!attested) return { lines: [line(false, "That key did not sign it, or it has been altered since.")] };
  const { task, title, result, verdict, attested_at, approvals } = attested;
  const differing = changes?.total ? someOf(changes.paths, changes.total) : undefined;
  return {
    lines: [
      line(true, `Signed with that key, ${localTime(attested_at)}`),
      line(result === "PASSED", `${result}: ${task} was ${verdict}: ${shorten(title, 200, screen)}`),
      ...approvals.map(
        ({ requirement, of, by }) => `    ${requirement}, approved by ${by}: ${shorten(of, 200, screen)}`,
      ),
      line(
        matches,
        matches
          ? "This checkout is the attested content"
          : joined(["This checkout is not the attested content", differing], ": "),
      ),
    ],
  };
}
