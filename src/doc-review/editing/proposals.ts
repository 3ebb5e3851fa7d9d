import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { isoTime } from "../../core/input/duration.ts";
import type { Caller } from "../../core/operation/caller.ts";
import { readText } from "../../system/files/files.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { putAside } from "../documents/put-aside.ts";
import { type RunFolder, readInRun, readJsonInRun, writeInRun } from "../review-runs/run-folder.ts";

const LEDGER = "approvals.json";

/** Files that the operator must approve before the run goes on. Their paths are relative to the run's folder. */
export interface Proposal {
  /** The file that an approval names. */
  file: string;
  /** A hash of all that the proposal was made from. */
  key: string;
  /** That file, and those that go with it, as they are proposed. */
  texts: Record<string, string>;
  /** Whether the operator may change `file` before they approve it. */
  isEditable: boolean;
}

export interface Approval {
  file: string;
  key: string;
  /** The file as it was at that moment. */
  text: string;
  by: string;
  kind: Caller["kind"];
  /** The operator's own words, where an agent passed them on. */
  quote: string | null;
  at: string;
  /** Why it no longer counts. */
  withdrawn?: string;
}

interface Kept {
  open: Record<string, { key: string; hashes: Record<string, string>; isEditable: boolean }>;
  approvals: Approval[];
}

/** A run's proposals and every approval that was given in it. */
export class Proposals {
  /** Files that have changed since they were approved, or that may not be changed at all. */
  readonly unapproved: string[] = [];
  readonly notices: Notice[] = [];
  readonly #folder: RunFolder;
  readonly #kept: Kept;

  constructor(folder: RunFolder) {
    this.#folder = folder;
    this.#kept = readJsonInRun<Kept>(folder, LEDGER) ?? { open: {}, approvals: [] };
  }

  /** Writes a proposal into the run's folder, and returns its approved text if it has one that still counts. */
  offer({ file, key, texts, isEditable }: Proposal): string | undefined {
    const isNew = this.#kept.open[file]?.key !== key;
    const edited = isNew || !isEditable ? this.#edited(file) : [];
    for (const name of edited) this.putAside(name);
    if (!isNew) this.unapproved.push(...edited.map((name) => `${this.#folder.path}/${name}`));
    if (isNew || edited.length > 0)
      this.#withdraw(file, isNew ? "the proposal changed" : `${edited.join(" and ")} changed`);
    for (const [name, text] of Object.entries(texts))
      if (isNew || readInRun(this.#folder, name) === undefined) writeInRun(this.#folder, name, text);
    const hashes = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, sha256(text)]));
    if (isNew) this.#kept.open[file] = { key, hashes, isEditable };
    if (isNew || edited.length > 0) this.#save();

    const approval = this.#kept.approvals.findLast((one) => one.file === file && !one.withdrawn);
    if (approval?.key !== key) return undefined;
    if (approval.text === this.textOf(file)) return approval.text;
    this.unapproved.push(`${this.#folder.path}/${file}`);
    return undefined;
  }

  /** `check` refuses a text that the run could not go on with. */
  approve(
    file: string,
    key: string,
    caller: Caller,
    quote: string | undefined,
    check: (text: string) => void,
  ): Approval {
    const proposal = Object.hasOwn(this.#kept.open, file) ? this.#kept.open[file] : undefined;
    const again = "Repeat the run's command, and read what it then proposes.";
    if (!proposal) throw new VouchError("not_found", `This run has proposed no ${file}.`, again);
    if (proposal.key !== key)
      throw new VouchError("conflict", `That is not the key of ${file} as it is proposed now.`, again);
    if (caller.kind === "agent" && (quote === undefined || /^(THE OPERATOR'S|THEIR) WORDS$|^[….]+$/.test(quote)))
      throw new VouchError(
        "not_allowed",
        "An agent approves only on the operator's word for this proposal.",
        'Show it to them. If they agree, add --quote "THEIR WORDS".',
      );
    const [edited] = proposal.isEditable ? [] : this.#edited(file);
    if (edited)
      throw new VouchError(
        "conflict",
        `${edited} is not as it was proposed, and cannot be approved with changes.`,
        again,
      );
    const text = this.textOf(file);
    check(text);
    const approval = {
      file,
      key,
      text,
      by: caller.name,
      kind: caller.kind,
      quote: quote ?? null,
      at: isoTime(Date.now()),
    };
    this.#kept.approvals.push(approval);
    this.#save();
    return approval;
  }

  /** Closes the proposals that the run no longer makes, so that none can be approved in advance. */
  keepOnly(files: readonly string[]): void {
    const others = Object.entries(this.#kept.open).filter(([file, { key }]) => key !== "" && !files.includes(file));
    for (const [, proposal] of others) proposal.key = "";
    if (others.length > 0) this.#save();
  }

  /** Ends a file's approval, and says whether it had one. */
  revoke(file: string, why: string): boolean {
    const hadOne = this.#kept.approvals.some((approval) => approval.file === file && !approval.withdrawn);
    this.#withdraw(file, why);
    if (hadOne) this.#save();
    return hadOne;
  }

  textOf = (file: string): string => readText(join(this.#folder.absolute, file));

  #edited(file: string): string[] {
    const hashes = Object.entries(this.#kept.open[file]?.hashes ?? {});
    return hashes.flatMap(([name, hash]) => (sha256(readInRun(this.#folder, name) ?? "") === hash ? [] : name));
  }

  putAside(name: string): void {
    if (this.#folder.isReadOnly || readInRun(this.#folder, name) === undefined) return;
    const aside = putAside(this.#folder.absolute, name);
    this.notices.push({ code: "PUT_ASIDE", message: `Your edit of ${name} is kept as ${this.#folder.path}/${aside}.` });
  }

  #withdraw(file: string, why: string): void {
    for (const approval of this.#kept.approvals) if (approval.file === file) approval.withdrawn ??= why;
  }

  #save = () => writeInRun(this.#folder, LEDGER, this.#kept);
}
