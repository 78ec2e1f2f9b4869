// Text from users, screens and models. It may be of any length and direction.
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { Check, Copy } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, formatAge, shorten, startOf } from "./format";

/** Our programs put commands and names in backticks. */
const withCode = (text: string): ComponentChildren =>
  text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part));

interface TextProps {
  text: string;
  limit?: number;
  /** It may be a message of our programs. */
  hasCode?: boolean;
}

/** All of a text, with what is beyond `limit` one click away. */
export function Prose({ text, limit = 2000, hasCode }: TextProps): VNode {
  const [isWhole, setWhole] = useState(false);
  if (text === "") return <span class="blank">empty</span>;
  const start = startOf(text, limit);
  const shown = hasCode ? withCode(start) : start;
  if (start === text) return <span class="prose">{shown}</span>;
  return (
    <>
      <span class={isWhole ? "prose whole" : "prose"} tabIndex={isWhole ? 0 : undefined}>
        {shown}
        <span hidden={!isWhole}>{text.slice(start.length)}</span>
      </span>
      <button type="button" class="link-button" onClick={() => setWhole(!isWhole)}>
        {isWhole ? "Show less" : `Show all ${counted(text.length, "character")}`}
      </button>
    </>
  );
}

/** The start of a text, within a line of ours whose direction it cannot change. */
export function Snippet({ text, limit = 200, hasCode }: TextProps): VNode {
  const start = shorten(text, limit);
  return <bdi>{hasCode ? withCode(start) : start}</bdi>;
}

/** Sentences from the backend and the cloud start small, and have no full stop. */
export function Message({ text }: { text: string }): VNode {
  const sentence = shorten(text, 2000).replace(/^[a-z]+(?= )/, (word) => {
    return word.charAt(0).toUpperCase() + word.slice(1);
  });
  return <bdi>{withCode(`${sentence}${/[.!?…]$/.test(sentence) ? "" : "."}`)}</bdi>;
}

export function Age({ time }: { time: Timestamp }): VNode {
  const date = timestampDate(time);
  return (
    <time dateTime={date.toJSON() ?? undefined} title={date.toLocaleString()}>
      {formatAge(time)}
    </time>
  );
}

/** A page that came over plain HTTP from another machine has no `navigator.clipboard`. */
async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

export function CopyButton({ text, what }: { text: string; what: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const click = async (): Promise<void> => {
    await copy(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  const label = isCopied ? "Copied" : `Copy ${what}`;
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={click}>
      {isCopied ? <Check /> : <Copy />}
    </button>
  );
}

/** A long text in a box of its own, which scrolls. */
export function Listing({ title, text }: { title: string; text: string }): VNode {
  return (
    <div class="listing">
      <div class="listing-head">
        {title}
        <CopyButton text={text} what={`the ${title.toLowerCase()}`} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard */}
      <pre tabIndex={0}>{text}</pre>
    </div>
  );
}

/** The start of a skill's text, with each `{{name}}` set off as a parameter. */
export function Template({ text, limit = 2000 }: { text: string; limit?: number }): VNode {
  const parts = shorten(text, limit).split(/\{\{([a-z][a-z0-9_]{0,31})\}\}/);
  return <bdi>{parts.map((part, i) => (i % 2 ? <var key={i}>{part}</var> : part))}</bdi>;
}
