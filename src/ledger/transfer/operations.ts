import { erase } from "./erase.ts";
import { exportRows } from "./export-rows.ts";
import { exportTasks } from "./export-tasks.ts";
import { restoreRows } from "./restore.ts";

export const erasureOperations = { erase };

export const transferOperations = { export_rows: exportRows, export_tasks: exportTasks, restore_rows: restoreRows };
