/** What only the board asks. */
export const boardOperations = {};
