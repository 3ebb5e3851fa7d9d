// Says which handoffs may land, and records where they have landed or why they were sent back.

export const httpOperations = {
  request_landing: async () => (await import("./requests.ts")).requestLanding,
};

export const internalOperations = {
  landing_requests: async () => (await import("./requests.ts")).landingRequests,
  close_landing_request: async () => (await import("./requests.ts")).closeLandingRequest,
  landing_plan: async () => (await import("./landing-plan.ts")).landingPlan,
  landing_subject: async () => (await import("./landing-plan.ts")).landingSubject,
  own_footprint: async () => (await import("./unlanded-work.ts")).ownFootprint,
  unlanded_work: async () => (await import("./unlanded-work.ts")).unlandedWork,
  record_landing: async () => (await import("./record-landing.ts")).recordLanding,
};
