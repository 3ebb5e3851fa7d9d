import { admitModelCall, recordModelCall } from "./judging/metering.ts";
import { reviewSpend } from "./judging/spending.ts";

// They are listed with work's operations, so the smaller bundles leave them out too.

export const judgingOperations = { review_spend: reviewSpend };

/** For the checkout code that asks a model. */
export const askerOperations = { admit_model_call: admitModelCall, record_model_call: recordModelCall };
