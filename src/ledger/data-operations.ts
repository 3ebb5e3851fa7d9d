import { importOperations } from "./import/operations.ts";
import { testimony } from "./proof/testimony.ts";
import { transferOperations } from "./transfer/operations.ts";

export { erasureOperations } from "./transfer/operations.ts";

/** For the checkout code that reads and writes the files. */
export const dataOperations = { ...importOperations, ...transferOperations, testimony };
