import * as z from "zod/mini";
import { defineOperation } from "../context/context.ts";
import { deliver } from "../notifications/deliver.ts";

export const pendingNotices = defineOperation({
  summary: "Give the notices that any public reply carries, for a checkout operation that made no public call",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context) {
    await deliver(context);
    return {};
  },
});
