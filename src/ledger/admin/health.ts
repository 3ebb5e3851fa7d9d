import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { firstDamage } from "../../store/integrity.ts";
import { visibleTasks } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import { countOf } from "../context/paging.ts";

export const ledgerHealth = defineOperation({
  summary: "See that the ledger is whole. As a write, it shows too that the ledger takes one",
  isPersonal: true,
  effect: "write",
  input: () => z.strictObject({}),
  async handler(context) {
    const damage = await firstDamage(context.db);
    if (damage !== null)
      throw new VouchError("ledger_damaged", `The ledger is damaged: ${damage}`, "Restore it from a backup.");
    return { tasks: await countOf(visibleTasks(context)) };
  },
});
