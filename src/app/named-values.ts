// The values that some inputs take and their schemas do not list, for an interface that suggests them.

export { SETTINGS } from "../ledger/context/settings.ts";
export { SEARCH_VALUES } from "../ledger/search/states.ts";
