import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { Platform } from "../../gen/whytap/v1/host_pb";
import type { Task } from "../../gen/whytap/v1/task_pb";

const exact = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const formatNumber = (count: number): string =>
  (count < 10_000 ? exact : short).format(count);

/** "1 step", "2 steps". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : plural}`;

/** Never rounded, for a figure that another page must agree with. */
export const formatExact = (count: number): string => exact.format(count);

const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** With no sign, since the currency is that of the prices. */
export const formatCost = (cost: number): string =>
  cost > 0 && cost < 0.005 ? "<0.01" : money.format(cost);

/** "100%" only for all, and "0%" only for none. */
export function formatShare(share: number): string {
  const percent = share * 100;
  if (percent > 99.9 && percent < 100) return ">99.9%";
  if (percent > 0 && percent < 0.1) return "<0.1%";
  return `${Math.round(percent * 10) / 10}%`;
}

export const tokensOf = ({ usage }: Task): number =>
  (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${Math.round(milliseconds / 100) / 10} s`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

export function formatAge(time: Timestamp): string {
  const date = timestampDate(time);
  const minutes = Math.floor((Date.now() - date.getTime()) / 60_000);
  if (Math.abs(minutes) <= 1) return minutes === 1 ? "1 min ago" : "just now";
  if (minutes > 0 && minutes < 60) return `${minutes} min ago`;
  if (minutes > 0 && minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** The start of `text`, never cut within a surrogate pair. */
export const startOf = (text: string, length: number): string =>
  text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");

export const shorten = (text: string, length: number): string =>
  text.length <= length ? text : `${startOf(text, length)}…`;

export const PLATFORM_NAMES: Record<Platform, string> = {
  [Platform.UNSPECIFIED]: "",
  [Platform.ANDROID]: "Android",
  [Platform.IOS]: "iOS",
  [Platform.WEB]: "Web",
};
