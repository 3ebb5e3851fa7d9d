import { DAY, HOUR, MINUTE, parseTime, SECOND } from "../../core/input/duration.ts";

// Parses dates as trackers and spreadsheets write them. A date without a zone is UTC, so a file means the same
// everywhere.

export const DATE_ORDERS = ["dmy", "mdy"] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];

const MONTHS = "january february march april may june july august september october november december".split(" ");

const CLOCK =
  /(?:T|,?\s+(?:at\s+)?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*([ap]m)?\s*(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?(?: \(.*\)| utc)?$/i;

const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/;

/** Spreadsheets count days from this date. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

const LONGEST = 100;

/**
 * The order that a date such as 25/12/2024 must have. It is "either" if ambiguous, and undefined if order is
 * irrelevant.
 */
export function orderShownBy(text: string): DateOrder | "either" | undefined {
  const [, first, mark, second] = YEAR_LAST.exec(text.trim()) ?? [];
  if (mark === undefined || Number(first) === Number(second)) return undefined;
  // Nobody who puts the month first writes dots.
  return Number(first) > 12 ? "dmy" : Number(second) > 12 ? "mdy" : mark === "." ? "dmy" : "either";
}

/** Returns undefined for text that is not a date, or for a date before 1970. */
export function parseDate(given: string, order: DateOrder | undefined): number | undefined {
  const text = given.trim();
  const time =
    text === "" || text.length > LONGEST
      ? undefined
      : (parseTime(text) ?? countedTime(text) ?? writtenTime(text, order));
  return time !== undefined && time >= 0 && new Date(time).getUTCFullYear() <= 9999 ? time : undefined;
}

/** Parses a spreadsheet's serial day number, or Unix seconds or milliseconds. */
function countedTime(text: string): number | undefined {
  const count = Number(text.replace(",", "."));
  if (/^\d{5}([.,]\d+)?$/.test(text)) return SERIAL_EPOCH + Math.round((count * DAY) / SECOND) * SECOND;
  return /^\d{10}$/.test(text) ? count * SECOND : /^\d{13}$/.test(text) ? count : undefined;
}

function writtenTime(text: string, order: DateOrder | undefined): number | undefined {
  const [clock = "", hour = "0", minute = "00", second = "00", fraction = "0", half, sign, hours = 0, minutes = 0] =
    CLOCK.exec(text) ?? [];
  const [year = "", month = "", day = ""] = partsOf(text.slice(0, text.length - clock.length), order);
  const two = (part: string | number) => String(part).padStart(2, "0");
  const fullHour = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : hour;
  const century = year.length > 2 ? "" : Number(year) < 70 ? "20" : "19";
  const local = parseTime(
    `${century}${year}-${two(month)}-${two(day)}T${two(fullHour)}:${minute}:${second}.${fraction}`,
  );
  const offset = (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  return local === undefined ? undefined : local - offset;
}

/** Returns the year, month and day, or an empty list. */
function partsOf(date: string, order: DateOrder | undefined): (string | undefined)[] {
  const [whole, first, , second, year] = YEAR_LAST.exec(date) ?? [];
  if (whole === date) return (order ?? orderShownBy(date)) === "mdy" ? [year, first, second] : [year, second, first];
  const yearFirst = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(date) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(date);
  if (yearFirst) return yearFirst.slice(1);

  const words = date.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const month = MONTHS.findIndex((name) => words.some((word) => name.startsWith(word))) + 1;
  const [a = "", b = "", ...more] = date.match(/\d+/g) ?? [];
  if (month === 0 || b.length < 2 || more.length > 0) return [];
  return a.length === 4 ? [a, String(month), b] : [b, String(month), a];
}
