export const erasureOperations = {};

export const transferOperations = {};
