import { addImported } from "./add-imported.ts";

export const importOperations = { add_imported: addImported };
