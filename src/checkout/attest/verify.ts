import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { decodeText } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Changes } from "../../core/input/measured-fields.ts";
import { parseJson } from "../../core/input/parse-json.ts";
import { validate } from "../../core/input/validate.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { pathFrom, readBytes } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { changedPaths, contentInGit, contentOnDisk } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { requireRepository } from "../repository/repository.ts";
import { bytePath } from "../snapshot/byte-paths.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import { pathOf, type Snapshot, snapshotOf } from "../snapshot/snapshot.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { envelopeSchema, unseal } from "./envelope.ts";
import { readKey } from "./keys.ts";
import { PAYLOAD_TYPE, statementSchema, type TestResult } from "./statement.ts";

type Statement = z.output<ReturnType<typeof statementSchema>>;

export interface Verification {
  /** Whether the key signed it, it says PASSED, and this checkout has its content. */
  passed: boolean;
  signed: boolean;
  /**
   * This and the fields below are null unless it is signed, so that the claims of an unsigned file are not repeated.
   */
  attested: (Statement["subject"][0]["annotations"] & { task: string; result: TestResult; snapshot: string }) | null;
  matches: boolean | null;
  /** How the checkout differs. It is known only if the attested tree is in this repository. */
  changes: Changes | null;
}

export async function verifyAttestation(
  { cwd, env, checkout }: Workspace,
  input: { file: string; key: string },
): Promise<Reply<Verification>> {
  const files = input.file === "-" ? [] : [resolve(cwd, input.file)];
  const [name, keyFile] = [files.length > 0 ? input.file : "Standard input", resolve(cwd, input.key)];
  const envelope = readAs(envelopeSchema(), readBytes(files[0] ?? 0, LIMITS.attestationBytes), name);
  const payload = unseal(envelope, readKey("public", keyFile));
  if (!payload) return { passed: false, signed: false, attested: null, matches: null, changes: null, notices: [] };
  if (envelope.payloadType !== PAYLOAD_TYPE) throw notAnAttestation(name, `its payloadType is not ${PAYLOAD_TYPE}`);
  const { subject, predicate } = readAs(statementSchema(), payload, name);
  const [{ name: task, digest, annotations }] = subject;

  const scanned = await scanCheckout(requireRepository(checkout), env, false);
  // An attestation cannot be part of what it attests, and a job may have fetched the key into the checkout.
  const candidates = [files, [...files, keyFile], []].map((excluded) => snapshotWithout(scanned, excluded));
  const matches = candidates.some(({ version }) => version === digest.sha256);
  return {
    passed: matches && predicate.result === "PASSED",
    signed: true,
    attested: { task, ...annotations, result: predicate.result, snapshot: digest.sha256 },
    matches,
    changes: matches ? null : await changesFrom(digest.gitTree, scanned, [...files, keyFile]),
    notices: [],
  };
}

const HINT = "Give a file that `vouch attest` wrote.";

const notAnAttestation = (file: string, why: string) =>
  new VouchError("invalid_input", `${file} is not an attestation of a task: ${why}.`, HINT);

function readAs<Schema extends z.ZodMiniType>(schema: Schema, bytes: Buffer, file: string): z.output<Schema> {
  const parsed = validate(
    schema,
    parseJson(decodeText(bytes, { name: file, hint: HINT }), file, HINT),
    (path) => path.join(".") || "it",
  );
  if ("value" in parsed) return parsed.value;
  throw notAnAttestation(file, parsed.problem.message.replace(/\.$/, ""));
}

/** Resolves only the folder, so that naming a symbolic link cannot exclude the link's target from the comparison. */
const pathInCheckout = ({ repository }: CheckoutScan, file: string) =>
  pathFrom(repository.root, join(realpathSync(dirname(file)), basename(file)));

function snapshotWithout(scanned: CheckoutScan, files: string[]): Snapshot {
  const paths = files.map((file) => bytePath(pathInCheckout(scanned, file)));
  return snapshotOf(scanned.snapshot.entries.filter((entry) => !paths.includes(pathOf(entry))));
}

async function changesFrom(
  tree: string | undefined,
  scanned: CheckoutScan,
  excluded: string[],
): Promise<Changes | null> {
  if (tree === undefined) return null;
  const { repository, env, snapshot } = scanned;
  const attested =
    (await contentInGit(tree, { cwd: repository.root, env })) ??
    (await new ContentStore(repository, env).content(tree));
  if (!attested) return null;
  const here = contentOnDisk(repository.root, snapshot);
  const added = excluded.map((file) => pathInCheckout(scanned, file)).filter((path) => !attested.has(path));
  const remoded = [...here].flatMap(([path, { mode }]) => ((attested.get(path)?.mode ?? mode) === mode ? [] : path));
  const paths = unique([...changedPaths(attested, here), ...remoded]).filter((path) => !added.includes(path));
  return { paths: paths.slice(0, LIMITS.changedFilesNamed), total: paths.length };
}
