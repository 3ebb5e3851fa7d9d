import { VouchError } from "../../core/errors/errors.ts";
import type { Outlet } from "../../core/operation/operation.ts";

export function requireOutlet<Part>(outlet: Outlet<Part> | undefined): Outlet<Part> {
  if (outlet) return outlet;
  throw new VouchError("invalid_input", "An export does not fit in a reply.", "Make one with: vouch export");
}

/**
 * Returns whether the outlet took every part. Its failure is for its owner to report: the call itself must end well, or an
 * agent that stops reading would have what it read without the label for it.
 */
export async function pour<Part>(parts: AsyncIterable<Part>, outlet: Outlet<Part>): Promise<boolean> {
  for await (const part of parts) {
    try {
      await outlet(part);
    } catch {
      return false;
    }
  }
  return true;
}
