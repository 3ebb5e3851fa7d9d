// Says which handoffs may land, and records where they have landed or why they were sent back.

export const internalOperations = {
  landing_plan: async () => (await import("./landing-plan.ts")).landingPlan,
  landing_subject: async () => (await import("./landing-plan.ts")).landingSubject,
  own_footprint: async () => (await import("./unlanded-work.ts")).ownFootprint,
  unlanded_work: async () => (await import("./unlanded-work.ts")).unlandedWork,
  record_landing: async () => (await import("./record-landing.ts")).recordLanding,
};
