// What a kind of requirement must provide in order to have files measured.

import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { Measurement } from "../../ledger/requirements/index.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";

/** Gives the fields of a measurement that the file of the same name in ledger/requirements judges. */
export type Measure = (scanned: CheckoutScan, plan: ProofPlan) => Promise<Partial<Measurement>>;
