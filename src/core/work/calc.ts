import { quoted } from "../../util/text/text.ts";
import { VouchError } from "../errors/errors.ts";
import { LIMITS } from "../input/limits.ts";

export interface Calculation {
  expression: string;
  /** The result in decimal. It is text, since a JSON number would round it. */
  result: string;
  /** False where the decimals never end. `result` is then rounded, and `fraction` is exact. */
  exact: boolean;
  fraction: string | null;
}

/** A fraction in lowest terms, with a positive denominator. */
type Ratio = [numerator: bigint, denominator: bigint];

const ROUNDED_PLACES = 20;

const refuse = (message: string, hint = "Use numbers, + - * / ^ and brackets, as in: (19 - 5) * 0.1") =>
  new VouchError("invalid_input", message, hint);

const tooLarge = () =>
  refuse(`A number in it has more than ${LIMITS.calcDigits} digits.`, "Use smaller numbers or powers.");

const abs = (value: bigint) => (value < 0n ? -value : value);

const digitsIn = ([top, bottom]: Ratio) => Math.max(String(abs(top)).length, String(bottom).length);

function ratio(top: bigint, bottom: bigint): Ratio {
  if (bottom === 0n) throw refuse("It divides by zero.", "Check the divisor.");
  let [divisor, rest] = [abs(top), abs(bottom)];
  while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
  const reduced: Ratio = [(bottom < 0n ? -top : top) / divisor, abs(bottom) / divisor];
  if (digitsIn(reduced) > LIMITS.calcDigits) throw tooLarge();
  return reduced;
}

function power(base: Ratio, [exponent, whole]: Ratio): Ratio {
  if (whole !== 1n) throw refuse("A power must be a whole number, or the result would not be exact.");
  if (Number(abs(exponent)) * Math.max(0.3, digitsIn(base) - 1) > LIMITS.calcDigits) throw tooLarge();
  const [top, bottom] = [base[0] ** abs(exponent), base[1] ** abs(exponent)];
  return exponent < 0n ? ratio(bottom, top) : ratio(top, bottom);
}

function times([a, b]: Ratio, [c, d]: Ratio): Ratio {
  return ratio(a * c, b * d);
}

function parseNumber(literal: string): Ratio {
  const [mantissa = "", exponent = "0"] = literal.toLowerCase().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return times(
    ratio(BigInt(`${whole}${fraction}`), 10n ** BigInt(fraction.length)),
    power([10n, 1n], [BigInt(exponent), 1n]),
  );
}

/** Evaluates arithmetic on exact fractions. `^` binds tightest and to the right, so -2^2 is -4. */
export function calculate(expression: string): Calculation {
  const plain = expression.replace(/[×·]/g, "*").replaceAll("÷", "/").replaceAll("−", "-").replaceAll("**", "^");
  const tokens = plain.match(/(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z_]\w*|\S/giu) ?? [];
  let [at, depth] = [0, 0];
  const take = (...symbols: string[]) => (symbols.includes(tokens[at] ?? "") ? tokens[at++] : undefined);
  const unexpected = () =>
    tokens[at] === undefined
      ? refuse("The expression ends too soon.")
      : refuse(
          `${quoted(tokens[at] ?? "")} cannot come ${at === 0 ? "first" : `after ${quoted(tokens[at - 1] ?? "")}`}.`,
        );

  function sum(): Ratio {
    let [a, b] = product();
    for (let sign = take("+", "-"); sign; sign = take("+", "-")) {
      const [c, d] = product();
      [a, b] = ratio(a * d + (sign === "+" ? c : -c) * b, b * d);
    }
    return [a, b];
  }
  function product(): Ratio {
    let value = signed();
    for (let symbol = take("*", "/"); symbol; symbol = take("*", "/")) {
      const [c, d] = signed();
      value = times(value, symbol === "*" ? [c, d] : [d, c]);
    }
    return value;
  }
  function signed(): Ratio {
    if (depth++ > LIMITS.calcDepth)
      throw refuse(`It is nested more than ${LIMITS.calcDepth} deep.`, "Work it out in parts.");
    const sign = take("+", "-");
    const base = sign ? times(signed(), [sign === "+" ? 1n : -1n, 1n]) : atom();
    const value = !sign && take("^") ? power(base, signed()) : base;
    depth--;
    return value;
  }
  function atom(): Ratio {
    if (/^\.?\d/.test(tokens[at] ?? "")) return parseNumber(tokens[at++] ?? "");
    if (!take("(")) throw unexpected();
    const value = sum();
    if (!take(")")) throw unexpected();
    return value;
  }

  const value = sum();
  if (at < tokens.length) throw unexpected();
  return { expression, ...inDecimal(value) };
}

function inDecimal([top, bottom]: Ratio): Omit<Calculation, "expression"> {
  // Decimals end only where the denominator is made of twos and fives, and then within as many places as it has bits.
  const enough = bottom.toString(2).length;
  const exact = 10n ** BigInt(enough) % bottom === 0n;
  const places = exact ? enough : ROUNDED_PLACES + Math.max(0, String(bottom).length - String(abs(top)).length - 1);
  const digits = String((2n * abs(top) * 10n ** BigInt(places) + bottom) / (2n * bottom)).padStart(places + 1, "0");
  const fraction = digits.slice(-places).replace(/0+$/, "");
  const result = `${top < 0n ? "-" : ""}${digits.slice(0, -places)}${fraction && `.${fraction}`}`;
  return { result, exact, fraction: exact ? null : `${top}/${bottom}` };
}
