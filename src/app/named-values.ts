// The allowed values of inputs whose schemas do not list them, for shell completion.

export { SETTINGS } from "../ledger/context/settings.ts";
export { SEARCH_VALUES } from "../ledger/search/states.ts";
