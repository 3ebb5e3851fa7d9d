import { boardColumns, boardFacets } from "./board/columns.ts";
import { dependencyGraph } from "./board/graph.ts";
import { needsMe } from "./board/needs.ts";
import { listThreads } from "./board/threads.ts";

/** The reads that the web board needs and no command does. Only a server offers them. */
export const boardOperations = {
  needs_me: needsMe,
  board_columns: boardColumns,
  board_facets: boardFacets,
  dependency_graph: dependencyGraph,
  list_threads: listThreads,
};

export type BoardOperations = typeof boardOperations;
