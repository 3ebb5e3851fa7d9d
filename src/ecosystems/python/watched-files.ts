import type { WatchedFile } from "../interface/watched-files.ts";

/** Python runs these modules at start-up, before any test runner. */
export const settings: WatchedFile[] = [{ path: /(^|\/)(site|user)customize\.py$/ }];
