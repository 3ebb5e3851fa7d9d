import type { SourceLine } from "../../../core/verdict/concern.ts";
import type { Language, TestDeclaration } from "../../../ecosystems/interface/language.ts";
import { descendants, namesIn, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { quoted } from "../../../util/text/text.ts";
import { CaseTables } from "./case-tables.ts";
import { compareImports } from "./compare-imports.ts";
import type { FileVersion } from "./file-version.ts";
import { differingLines, type GuardFinding } from "./finding.ts";
import { blocksInSameFrame } from "./frame.ts";
import { harmOf, isRisky } from "./insertion.ts";
import { pairStatements } from "./pairing.ts";
import { freeNamesIn, importedBy, type Names, namesOnDemand, namesReadBy } from "./variables.ts";

export interface ParsedFile extends FileVersion {
  lines: SourceLine[];
  statements: Syntax[];
}

interface Scope {
  /** How findings name the place: `test "adds items"`. */
  label: string | undefined;
  /** Whether this is inside a test or helper, where order matters, and not among declarations. */
  inFunction: boolean;
}

/** Finds the old tests that the new code removes, changes or interferes with. */
export function compareCode(language: Language, before: ParsedFile, after: ParsedFile): GuardFinding[] {
  return new Comparison(language, before, after).blocks(before.statements, after.statements, {
    label: undefined,
    inFunction: false,
  });
}

const labelOf = ({ kind, name }: TestDeclaration) => `${kind === "test" ? "test" : "test group"} ${quoted(name)}`;

const linesAt = ({ lines }: ParsedFile, node: Syntax | undefined) =>
  node ? lines.slice(node.firstLine - 1, node.lastLine) : [];

class Comparison {
  readonly #language: Language;
  readonly #before: ParsedFile;
  readonly #after: ParsedFile;
  readonly #tables: CaseTables;
  readonly #namesAfter: Names;
  readonly #importedNames: Names;
  readonly #riskyNames: Set<string>;

  constructor(language: Language, before: ParsedFile, after: ParsedFile) {
    this.#language = language;
    this.#before = before;
    this.#after = after;
    this.#tables = new CaseTables(language, before.statements);
    const known = new Set(before.statements.map(({ form }) => form));
    const risky = after.statements.filter(
      (statement) => !known.has(statement.form) && !language.testOf(statement) && isRisky(statement, language),
    );
    this.#riskyNames = new Set(risky.flatMap((statement) => language.declares(statement) ?? []));
    this.#namesAfter = namesOnDemand(() => after.statements.flatMap(namesIn));
    this.#importedNames = namesOnDemand(() => importedBy(after.statements, language));
  }

  #finding(message: string, before: Syntax | undefined, after: Syntax | undefined): GuardFinding {
    return { message, ...differingLines(linesAt(this.#before, before), linesAt(this.#after, after)) };
  }

  blocks(allBefore: readonly Syntax[], allAfter: readonly Syntax[], scope: Scope): GuardFinding[] {
    const language = this.#language;
    const [before = [], after = []] = [allBefore, allAfter].map((block) =>
      block.filter((statement) => !language.importsOf(statement)),
    );
    const oldNames = namesOnDemand(() => before.flatMap(namesIn));
    const imports = compareImports({ before: allBefore, after: allAfter }, oldNames, language, {
      before: this.#before,
      after: this.#after,
    });
    const partners = pairStatements(before, after, language, scope.inFunction);
    const changes = before.flatMap((old) => {
      const now = partners.get(old);
      return !now ? this.#removed(old, scope) : now.form === old.form ? [] : this.#changed(old, now, scope, before);
    });
    return [
      ...imports.map((change) => this.#finding(change.message, change.before, change.after)),
      ...changes,
      ...this.#inserted(after, partners, scope),
    ];
  }

  #inserted(after: readonly Syntax[], partners: Map<Syntax, Syntax>, { label, inFunction }: Scope): GuardFinding[] {
    const language = this.#language;
    const origins = new Map([...partners].map(([old, now]) => [now, old]));
    const fresh = after.filter((statement) => !origins.has(statement));
    const ownNames = new Set(fresh.flatMap((statement) => language.declares(statement) ?? []));
    const originals = (statements: readonly Syntax[]) =>
      statements.flatMap((statement) => origins.get(statement) ?? []);
    const allNames = namesOnDemand(() => originals(after).flatMap((old) => freeNamesIn(old, language)));
    const lastOriginal = after.findLastIndex((statement) => origins.has(statement));
    return after.flatMap((statement, index) => {
      if (origins.has(statement)) return [];
      // Within a function, only what comes later can be affected.
      const harm = harmOf(statement, {
        language,
        usedNames: inFunction ? namesOnDemand(() => namesReadBy(originals(after.slice(index)), language)) : allNames,
        precedesExisting: index < lastOriginal,
        inFunction,
        ownNames,
        importedNames: this.#importedNames,
        riskyNames: this.#riskyNames,
      });
      return harm ? this.#finding(`added code ${label ? `in ${label} ` : ""}${harm}`, undefined, statement) : [];
    });
  }

  #removed(old: Syntax, { label }: Scope): GuardFinding[] {
    const language = this.#language;
    const test = language.testOf(old);
    if (test) return test.skipped ? [] : [this.#finding(`${labelOf(test)} was removed`, old, undefined)];
    const declared = language.declares(old) ?? [];
    const isUnused = declared.length > 0 && !declared.some((name) => this.#namesAfter.has(name));
    // Another file may use what is exported, and a variable's value may be a call that matters.
    const isContained =
      !language.runsImplicitly(old) &&
      !this.#holdsTests(old) &&
      !language.isExport?.(old) &&
      (label === undefined || !old.code.includes("("));
    const liftsSkip = language.skips.test(old.code) && old.lastLine - old.firstLine < 3 && !this.#holdsTests(old);
    if ((isUnused && isContained) || language.idle.test(old.code) || liftsSkip) return [];
    return [this.#finding(`${this.#sortOf(old)} was removed${label ? ` from ${label}` : ""}`, old, undefined)];
  }

  #holdsTests(node: Syntax): boolean {
    return [...descendants(node)].some((part) => this.#language.testOf(part));
  }

  #sortOf(statement: Syntax): string {
    return this.#language.observes.test(statement.code)
      ? "an assertion"
      : this.#holdsTests(statement)
        ? "code that declares tests"
        : "test code";
  }

  #changed(old: Syntax, now: Syntax, scope: Scope, siblings: readonly Syntax[]): GuardFinding[] {
    const language = this.#language;
    const [was, is] = [language.testOf(old), language.testOf(now)];
    if (was && is) return this.#changedTest(old, now, was, is);
    if (language.idle.test(old.code) && language.idle.test(now.code)) return [];

    const name = language.declares(old)?.[0];
    const label = scope.label ?? (name && `helper ${name}`);
    const pairs = blocksInSameFrame(old, now, language, this.#tables, siblings);
    if (!pairs) return [this.#finding(`${this.#sortOf(old)} was changed${label ? ` in ${label}` : ""}`, old, now)];
    return pairs.flatMap(({ before, after, inFunction }) => {
      const declaresTests =
        !scope.inFunction && before.children.some((statement) => language.testOf(statement)) && !name;
      return this.blocks(before.children, after.children, {
        label,
        inFunction: (scope.inFunction || inFunction) && !declaresTests,
      });
    });
  }

  #changedTest(old: Syntax, now: Syntax, was: TestDeclaration, is: TestDeclaration): GuardFinding[] {
    const language = this.#language;
    const label = labelOf(was);
    const [oldFrame = "", newFrame = ""] = [
      old.code.replace(was.body?.code ?? "", ""),
      now.code.replace(is.body?.code ?? "", ""),
    ];
    const gains = (pattern: RegExp | null) => pattern?.test(newFrame) && !pattern.test(oldFrame);
    const aboutFrame = (message: string): GuardFinding => {
      const frame = (code: ParsedFile, statement: Syntax, { body }: TestDeclaration) =>
        linesAt(code, statement).filter(({ number }) => !body || number <= body.firstLine || number >= body.lastLine);
      return { message, ...differingLines(frame(this.#before, old, was), frame(this.#after, now, is)) };
    };
    if (gains(language.focuses)) return [aboutFrame(`${label} is focused, so that others do not run`)];
    // A test that never ran proved nothing, so it may change freely.
    if (was.skipped) return [];

    const bodies = [was.body, is.body].filter((body) => body && language.grammar.blocks.includes(body.type));
    const inside =
      bodies.length === 2 &&
      this.blocks(bodies[0]?.children ?? [], bodies[1]?.children ?? [], { label, inFunction: was.kind === "test" });
    if (gains(language.skips) || (is.skipped && newFrame !== oldFrame))
      return [aboutFrame(`${label} is skipped, or may fail`), ...(inside || [])];
    if (!inside) return [this.#finding(`${label} was ${was.name === is.name ? "changed" : "renamed"}`, old, now)];
    if (was.name !== is.name) return [aboutFrame(`${label} was renamed`), ...inside];
    const isSameFrame = blocksInSameFrame(old, now, language, this.#tables, [])?.every(
      ({ before }) => before === was.body,
    );
    const isUnmarked = [language.skips, language.focuses].some((mark) => mark?.test(oldFrame) && !mark.test(newFrame));
    return isSameFrame || isUnmarked ? inside : [aboutFrame(`the set-up or cases of ${label} changed`), ...inside];
  }
}
