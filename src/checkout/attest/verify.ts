import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { decodeText } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Changes } from "../../core/input/measured-fields.ts";
import { parseJson } from "../../core/input/parse-json.ts";
import { validate } from "../../core/input/validate.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { pathFrom, readBytes, unlessDiskFails } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { namedIn } from "../blame/commit-blame.ts";
import { changedPaths, contentInGit, contentOnDisk } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { requireRepository } from "../repository/repository.ts";
import { bytePath } from "../snapshot/byte-paths.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import { pathOf, type Snapshot, snapshotOf } from "../snapshot/snapshot.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { envelopeSchema, unseal } from "./envelope.ts";
import { readKey } from "./keys.ts";
import { type Rejections, rejectionsOf } from "./rejections.ts";
import { PAYLOAD_TYPE, statementSchema, type TestResult } from "./statement.ts";
import { type CommitProof, isProved, proofOf, requireCommit } from "./verify-commit.ts";

type Statement = z.output<ReturnType<typeof statementSchema>>;

export interface Verification extends Rejections {
  /**
   * Whether the key signed it, it says PASSED, and this checkout has its content; or whether a commit fits its trailers,
   * which say that it was verified. It is false once a ledger at hand says that the work was rejected.
   */
  passed: boolean;
  signed: boolean;
  /**
   * This and the fields below are null unless it is signed, so that the claims of an unsigned file are not repeated.
   */
  attested: (Statement["subject"][0]["annotations"] & { task: string; result: TestResult; snapshot: string }) | null;
  matches: boolean | null;
  /** How the checkout differs. It is known only if the attested tree is in this repository. */
  changes: Changes | null;
  /** Set where a commit was verified, and not a file. */
  landing: CommitProof | null;
}

const UNSIGNED = { passed: false, signed: false, attested: null, matches: null, changes: null, landing: null };

export async function verifyAttestation(
  workspace: Workspace,
  input: { file: string; key?: string | undefined },
): Promise<Reply<Verification>> {
  if (input.key === undefined) return verifyCommit(workspace, input.file);
  const { cwd, env, checkout } = workspace;
  const files = input.file === "-" ? [] : [resolve(cwd, input.file)];
  const [name, keyFile] = [files.length > 0 ? input.file : "Standard input", resolve(cwd, input.key)];
  const envelope = readAs(envelopeSchema(), readBytes(files[0] ?? 0, LIMITS.attestationBytes), name);
  const payload = unseal(envelope, readKey("public", keyFile));
  if (!payload) return { ...UNSIGNED, ledger_checked: false, rejected: [], notices: [] };
  if (envelope.payloadType !== PAYLOAD_TYPE) throw notAnAttestation(name, `its payloadType is not ${PAYLOAD_TYPE}`);
  const { subject, predicate } = readAs(statementSchema(), payload, name);
  const [{ name: task, digest, annotations }] = subject;

  const scanned = await scanCheckout(requireRepository(checkout), env, false);
  // An attestation cannot be part of what it attests, and a job may have fetched the key into the checkout.
  const candidates = [files, [...files, keyFile], []].map((excluded) => snapshotWithout(scanned, excluded));
  const matches = candidates.some(({ version }) => version === digest.sha256);
  const handoff = { id: task, tree: digest.gitTree, handed_off_at: annotations.handed_off_at };
  const rejections = await rejectionsOf(workspace, annotations.tasks ?? [handoff]);
  return {
    passed: matches && predicate.result === "PASSED" && rejections.rejected.length === 0,
    signed: true,
    attested: { task, ...annotations, result: predicate.result, snapshot: digest.sha256 },
    matches,
    changes: matches ? null : await changesFrom(digest.gitTree, scanned, [...files, keyFile]),
    landing: null,
    ...rejections,
    notices: [],
  };
}

async function verifyCommit(workspace: Workspace, name: string): Promise<Reply<Verification>> {
  const { cwd, env, checkout } = workspace;
  const hint = "To verify an attestation, add the signer's public key: vouch attest verify FILE --key PUBLIC";
  if (name === "-" || unlessDiskFails(() => statSync(resolve(cwd, name)).isFile()))
    throw new VouchError("invalid_input", "An attestation cannot be verified without a key.", hint);
  const call = { cwd: requireRepository(checkout).root, env };
  const logged = await requireCommit(name, call, hint);
  const landing = await proofOf(logged, call);
  const rejections = await rejectionsOf(workspace, namedIn(logged));
  return {
    ...UNSIGNED,
    passed: isProved(landing) && rejections.rejected.length === 0,
    landing,
    ...rejections,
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
