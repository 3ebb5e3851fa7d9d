// Says why a workflow, a job or a step would not run for a push or a pull request, or would not mind a failure.

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table => typeof value === "object" && value !== null;

/** What a workflow's filters are held against. */
export interface Repository {
  paths: readonly string[];
  /** The branches that workflows named before the change. */
  branches: ReadonlySet<string>;
}

const AUTOMATIC_EVENTS = ["push", "pull_request", "pull_request_target", "merge_group"];

const EVERYTHING = /^\*\*(\/\*+)?$/;
const MAIN_BRANCH = /^(\*+(\/\*+)?|main|master|trunk|dev(el(op(ment)?)?)?|default|stable|next|canary|v?[\d[].*)\**$/;

const listOf = (value: unknown) => [value ?? []].flat().map(String);

const triggersOf = ({ on }: Table): [string, Table][] =>
  isTable(on) && !Array.isArray(on)
    ? Object.entries(on).map(([event, filters]) => [event, Object(filters)])
    : listOf(on).map((event) => [event, {}]);

export const branchesOf = (workflow: Table): string[] => triggersOf(workflow).flatMap(([, on]) => listOf(on.branches));

function letsChangesThrough(filters: Table, { paths, branches }: Repository): boolean {
  const allows = (key: string, isReal: (item: string) => boolean) => !filters[key] || listOf(filters[key]).some(isReal);
  const startsSomePath = (glob: string) => {
    const start = glob.replace(/.?[?+].*|[*[].*/, "");
    return paths.some((path) => path.startsWith(start));
  };
  return (
    !(filters.tags && !filters.branches && !filters["branches-ignore"]) &&
    ![...listOf(filters["paths-ignore"]), ...listOf(filters["branches-ignore"])].some((glob) =>
      EVERYTHING.test(glob),
    ) &&
    allows("branches", (name) => MAIN_BRANCH.test(name) || branches.has(name)) &&
    allows("paths", startsSomePath) &&
    allows("types", (type) => /^(opened|synchronize|checks_requested)$/.test(type))
  );
}

/** The events by which an ordinary change starts this workflow. One that is called has those of its caller. */
export function eventsOf(workflow: Table, repository: Repository): string[] {
  const triggers = triggersOf(workflow);
  if (workflow.on === undefined || triggers.some(([event]) => event === "workflow_call")) return AUTOMATIC_EVENTS;
  return triggers.flatMap(([event, filters]) =>
    AUTOMATIC_EVENTS.includes(event) && letsChangesThrough(filters, repository) ? event : [],
  );
}

/** Only comparisons of the event's name are worked out. Any other term may be true. */
function mayHoldFor(event: string, condition: unknown): boolean {
  const text = String(condition).replace(/\$\{\{|\}\}|\s/g, "");
  const mayHold = (term: string) => {
    const [, operator, name] = /^\(*github\.event_name([=!])='(\w+)'\)*$/.exec(term) ?? [];
    return !operator || (name === event) === (operator === "=");
  };
  return text.includes("!(") || text.split("||").some((terms) => terms.split("&&").every(mayHold));
}

const isNever = (condition: unknown) =>
  /^(\$\{\{)?\s*(false|0)\s*(&&.*)?(\}\})?$|&&\s*false\s*(\}\})?$/.test(String(condition).trim());

const isTrue = (value: unknown) => /^(\$\{\{)?\s*true\s*(\}\})?$/.test(String(value));

export function flawOf(table: Table, events: readonly string[]): string | null {
  if (!events.some((event) => mayHoldFor(event, table.if))) return "not for a push or a pull request";
  if (["continue-on-error", "allow_failure", "continueOnError", "soft_fail"].some((key) => isTrue(table[key])))
    return "it may fail";
  const isOff = isNever(table.if) || isNever(table.condition) || table.when === "never" || isTrue(table.skip);
  if (isOff) return "that step is switched off";
  return table.when === "manual" || String(table.stages) === "manual" ? "only by hand" : null;
}
