/** The result of `JSON.rawJSON`: a number's source text, which `JSON.stringify` writes unchanged. */
interface RawNumber {
  readonly rawJSON: string;
}

// TypeScript 6 has no types for `rawJSON`.
const { parse, rawJSON, isRawJSON } = JSON as unknown as {
  parse: (text: string) => unknown;
  rawJSON: (text: string) => RawNumber;
  isRawJSON: (value: unknown) => value is RawNumber;
};

export { isRawJSON as isRawNumber, rawJSON as createRawNumber };

export const isJsonObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isRawJSON(value);

/** Converts a `RawNumber` to the nearest double. Returns any other value unchanged. */
export const roundRawNumber = (value: unknown): unknown =>
  isRawJSON(value) ? Number(value.rawJSON) : value;

/** A double preserves any number of up to 15 digits whose exponent has up to two. */
const longNumber = String.raw`-?\d(?:[\d.]{15}|[\d.]*[eE][+-]?\d{3})[\d.eE+-]*`;
const longNumberPattern = new RegExp(String.raw`(?:^|[:,[])\s*(${longNumber})`, 'g');

/** The significant digits and the exponent, which are equal for equal magnitudes. */
function normalizeDecimal(source: string): string {
  const [mantissa = '', exponent = 0] = source.split(/e/i);
  const [integer = '', fraction = ''] = mantissa.split('.');
  const digits = integer + fraction;
  const significant = /[1-9](?:\d*[1-9])?/.exec(digits);
  if (!significant) return '0';
  return `${significant[0]}e${Number(exponent) + integer.length - significant.index}`;
}

/** Whether a round trip through a double changes the value, or gives an integer an exponent. */
export function isLossyNumber(source: string): boolean {
  const value = Number(source);
  const printed = String(value);
  if (printed === source) return false;
  if (!Number.isFinite(value) || (value !== 0 && /^-?\d+$/.test(source))) return true;
  return normalizeDecimal(printed) !== normalizeDecimal(source);
}

function containsNumber(root: unknown): boolean {
  const pending: unknown[] = [[root]];
  for (const value of pending) {
    if (typeof value !== 'object' || value === null) continue;
    for (const item of Array.isArray(value) ? value : Object.values(value)) {
      if (typeof item === 'number') return true;
      if (typeof item === 'object') pending.push(item);
    }
  }
  return false;
}

/** May also match inside a string, which only costs a second parse. */
function containsLossyNumber(text: string): boolean {
  longNumberPattern.lastIndex = 0;
  for (let match; (match = longNumberPattern.exec(text));)
    if (isLossyNumber(match[1]!)) return true;
  return false;
}

/** An escape sequence, a quote, or a long number. */
const tokenPattern = new RegExp(String.raw`\\.|"|(?<![\d.eE+-])${longNumber}`, 'g');

/** Rewrites each lossy number of valid JSON as a string that starts with `marker`. */
function quoteLossyNumbers(text: string, marker: string): string {
  let isInString = false;
  return text.replace(tokenPattern, (token) => {
    if (token === '"') isInString = !isInString;
    else if (!isInString && isLossyNumber(token)) return `"${marker}${token}"`;
    return token;
  });
}

/** Like `JSON.parse`, but returns a `RawNumber` for each number that a double would change. */
export function parseJson(text: string): unknown {
  const parsed = parse(text);
  if (!containsNumber(parsed) || !containsLossyNumber(text)) return parsed;
  // A reviver would block the event loop for seconds on a body with millions of values.
  const marker = crypto.randomUUID().slice(-12);
  const root = [parse(quoteLossyNumbers(text, marker))];
  const pending: object[] = [root];
  for (const container of pending as Record<string | number, unknown>[]) {
    for (const key of Array.isArray(container) ? container.keys() : Object.keys(container)) {
      const value = container[key];
      if (typeof value === 'object' && value !== null) pending.push(value);
      else if (typeof value === 'string' && value.startsWith(marker))
        container[key] = rawJSON(value.slice(marker.length));
    }
  }
  return root[0];
}
