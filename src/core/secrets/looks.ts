// Judges by its look alone whether a value could be a secret.

/** What examples and local set-ups put where a password goes. To mask these would garble more than it hides. */
const USUAL_WORDS =
  /^(pass(word|wd)?|pwd?|secret|token|change-?(me|it)|example|default|root|admin|guest|user|test(ing)?|dev(elopment)?|production|local(host)?|postgres|mysql|redis|true|false|enabled|disabled|none|null|undefined)$/i;

const BLANK = /^(<.*>|\{.*\}|\[.*\]|\$\{.*\}|\$\(.*\)|\$\w+|%(\(\w+\))?s|[*x.…]+|\[masked)$/;

export const isPlaceholder = (value: string): boolean => USUAL_WORDS.test(value) || BLANK.test(value);

const ORDINARY = [
  // A path, a flag, a date, an e-mail address
  /^[.~]{0,2}\/[a-z.]|^([a-z_-]+\/)+[a-z_-]+\d{0,2}$/,
  /^--[a-z]/,
  /^\d{4}-\d\d-\d\d/,
  /^[\w.+-]+@[a-z\d.-]+\.[a-z]{2,}$/,
  // A dotted name, or an identifier with a number in it
  /^[\w$-]+(\.[a-z_$][a-z_$-]*(\d{1,2}[a-z_$-]*)?)+$/i,
  /^[a-z_]+\d{1,2}[a-z_]*$/i,
];

/** Whether it has letters and digits, in no shape that ordinary values have. */
export const isRandomLooking = (value: string): boolean =>
  /\d/.test(value) && /[a-z]/i.test(value) && !ORDINARY.some((shape) => shape.test(value));

/** A stricter test, for a word that may be part of a sentence. */
export const hasRandomRun = (value: string): boolean =>
  isRandomLooking(value) && (value.match(/[A-Za-z\d]{8,}/g) ?? []).some(isRandomLooking);
