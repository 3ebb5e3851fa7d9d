export const attestOperations = {};
