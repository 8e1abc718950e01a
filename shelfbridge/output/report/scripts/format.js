// Numbers, money and dates as the page writes them.

const DAY = 24 * 60 * 60 * 1000;
const whole = new Intl.NumberFormat("en");
const decimal = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const dayFormat = { day: "numeric", month: "short", timeZone: "UTC" };
const shortDay = new Intl.DateTimeFormat("en-GB", dayFormat);
const longDay = new Intl.DateTimeFormat("en-GB", { ...dayFormat, year: "numeric" });
const lists = new Intl.ListFormat("en-GB");
const currencyFormats = new Map();

export const count = whole.format;
export const countOrNone = (number) => (number ? count(number) : "none");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (words) => lists.format(words);
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
export const rounded = (number, digits) => Number(number.toFixed(digits));

export function money(amount, currency) {
  if (amount === null || amount === undefined) return "";
  const text = currencyFormat(currency)?.format(amount) ?? `${decimal.format(amount)} ${currency}`;
  return text.trim();
}

/** Without the cents of a whole amount, for charts. */
export const shortMoney = (amount, currency) => money(amount, currency).replace(/\.00\b/, "");

function currencyFormat(currency) {
  if (!currencyFormats.has(currency) && /^[A-Z]{3}$/.test(currency)) {
    currencyFormats.set(currency, new Intl.NumberFormat("en", { style: "currency", currency }));
  }
  return currencyFormats.get(currency);
}

export function percent(share) {
  if (share === null) return "";
  if (share > 0 && share < 0.0005) return "under 0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0)}%`;
}

/** A difference with its sign, its size written by `write`. */
export function signed(number, write) {
  if (number === null) return "";
  return `${["−", "", "+"][Math.sign(number) + 1]}${write(Math.abs(number))}`;
}

// Dates are ISO 8601 text, which sorts.
export const day = (date) => shortDay.format(new Date(date));
export const dayAndYear = (date) => longDay.format(new Date(date));
export const addDays = (date, days) =>
  new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
export const monday = (date) => addDays(date, -((new Date(date).getUTCDay() + 6) % 7));

/** Text as it is searched: in lower case, without accents. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
