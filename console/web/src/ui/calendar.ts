// Spans of time on the reader's own clock, whose days are not all 24 hours long. Pure.

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** From `from` up to but not including `to`. An absent end is open. */
export interface TimeRange {
  from?: Date;
  to?: Date;
}

/** The start of the day that is `days` after that of `date`, or of that hour of it. */
export const startOfDay = (date: Date, days = 0, hour = 0): Date =>
  new Date(date.getFullYear(), date.getMonth(), date.getDate() + days, hour);

/** Subtracts, since setting the minutes would go to the first of two hours that share a name. */
function startOfHour(date: Date): Date {
  const excess = date.getMinutes() * MINUTE_MS + date.getSeconds() * 1000 + date.getMilliseconds();
  return new Date(date.getTime() - excess);
}

export function hoursBefore(now: Date, hours: number): Date {
  return new Date(Math.floor(now.getTime() / MINUTE_MS) * MINUTE_MS - hours * HOUR_MS);
}

/** The `count` + 1 boundaries of periods of 1, 6 or 24 hours by the clock. The last holds `now`. */
export function periodBoundaries(now: Date, hours: number, count: number): Date[] {
  const periodsAhead = Array.from({ length: count + 1 }, (_, i) => i + 1 - count);
  if (hours === 1) {
    return periodsAhead.map((ahead) => new Date(startOfHour(now).getTime() + ahead * HOUR_MS));
  }
  const hour = now.getHours() - (now.getHours() % hours);
  return periodsAhead.map((ahead) => startOfDay(now, 0, hour + ahead * hours));
}

/** For an address: in UTC, so that it means the same to everybody. */
export const toAddress = (date?: Date): string | undefined =>
  date
    ?.toISOString()
    .replace(/:00\.000Z$/, "Z")
    .replace(/\.000Z$/, "Z");

/** For a `datetime-local` field. */
export function toField(date?: Date): string {
  if (!date) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}

const TIME = /^([1-9]\d{3})-(\d\d)-(\d\d)(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/;

/**
 * A time from an address or a field, on the reader's clock unless it names its zone. A date alone is
 * that day's start, or its end if `isEnd`.
 */
export function parseTime(text = "", isEnd = false): Date | undefined {
  // A query reads an offset's "+" as a space.
  const time = text.trim().replace(" ", "+");
  const [, year, month, day, clock] = TIME.exec(time) ?? [];
  if (!year) return undefined;
  const noon = new Date(Number(year), Number(month) - 1, Number(day), 12);
  if (noon.getMonth() !== Number(month) - 1) return undefined;
  const date = clock ? new Date(time) : startOfDay(noon, isEnd ? 1 : 0);
  return date.getUTCFullYear() <= 9999 ? date : undefined;
}

/** The spans that a filter offers by name. */
export const namedRanges = (now: Date): [name: string, range: TimeRange][] => [
  ["Last hour", { from: hoursBefore(now, 1) }],
  ["Today", { from: startOfDay(now), to: startOfDay(now, 1) }],
  ["Yesterday", { from: startOfDay(now, -1), to: startOfDay(now) }],
  ["Last 24 hours", { from: hoursBefore(now, 24) }],
  ["Last 7 days", { from: startOfDay(now, -6) }],
  ["Last 30 days", { from: startOfDay(now, -29) }],
];
