// Measures where the results of the required reviews stand.

import { measureReviews } from "../doc-review/task-reviews.ts";
import type { Measure } from "./interface.ts";

export const measure: Measure = async (scanned, plan) => ({ reviews: await measureReviews(scanned, plan) });
