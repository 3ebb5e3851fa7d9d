import type { VersionView } from "../../ledger/entries/versions.ts";
import { FIXED, useShown } from "../data/use-query.ts";
import { Diff } from "../ui/diff-view.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { Ago } from "../ui/time.tsx";
import { Fold, Section } from "../ui/ui.tsx";

function VersionDiff({ id, version }: { id: string; version: number }) {
  const before = useShown<"note">({ id, version: version - 1, full: true }, FIXED);
  const after = useShown<"note">({ id, version, full: true }, FIXED);
  return (
    <QueryResult query={before}>
      {(old) => <QueryResult query={after}>{({ body }) => <Diff before={old.body} after={body} />}</QueryResult>}
    </QueryResult>
  );
}

/** Shows what each revision of a note or asset changed, if it has been revised. */
export function Versions({ id, versions }: { id: string; versions: VersionView[] }) {
  if (versions.length < 2) return null;
  return (
    <Section title="Revisions" count={versions.length - 1}>
      <ol class="panel rows revisions">
        {versions
          .slice(1)
          .reverse()
          .map(({ version, by, at }, place) => (
            <li key={version}>
              <Fold
                startsOpen={place === 0}
                summary={
                  <>
                    <strong>Version {version}</strong> by <bdi>{by}</bdi> <Ago at={at} />
                  </>
                }
              >
                <VersionDiff id={id} version={version} />
              </Fold>
            </li>
          ))}
      </ol>
    </Section>
  );
}
