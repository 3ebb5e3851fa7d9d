import type { Needs } from "../../ledger/board/needs.ts";
import { ColumnsPage } from "../columns/columns-page.tsx";
import type { Query } from "../data/use-query.ts";
import { EntryPage } from "../entry/entry-page.tsx";
import { ReportPage, SessionPage } from "../entry/record-pages.tsx";
import { RunPage } from "../entry/run-page.tsx";
import { GraphPage } from "../graph/graph-page.tsx";
import { refAtPath } from "../navigation/navigation.ts";
import { NeedsPage } from "../needs/needs-page.tsx";
import { SearchPage } from "../search/search-page.tsx";
import { NotesPage, TalkPage } from "../talk/talk-pages.tsx";
import { TaskPage } from "../task/task-page.tsx";
import { Empty } from "../ui/load-states.tsx";
import { Page } from "../ui/ui.tsx";

const PAGES = new Map([
  ["/board", ColumnsPage],
  ["/graph", GraphPage],
  ["/talk", TalkPage],
  ["/notes", NotesPage],
  ["/search", SearchPage],
]);

const DETAIL_PAGES = {
  task: TaskPage,
  note: EntryPage,
  msg: EntryPage,
  chronicle: EntryPage,
  asset: EntryPage,
  run: RunPage,
  report: ReportPage,
  session: SessionPage,
};

export function Route({ path, needs }: { path: string; needs: Query<Needs> }) {
  if (path === "/") return <NeedsPage query={needs} />;
  const Fixed = PAGES.get(path);
  if (Fixed) return <Fixed />;
  const ref = refAtPath(path);
  if (!ref)
    return (
      <Page title="No such page">
        <Empty icon="search" title="The board has nothing at this address">
          <a href="/">See what needs you</a>
        </Empty>
      </Page>
    );
  const Detail = DETAIL_PAGES[ref.type];
  return <Detail id={ref.id} />;
}
