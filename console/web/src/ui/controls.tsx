import { type LucideIcon, Search, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "./browser";

const TYPING_PAUSE_MS = 250;

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

interface BadgeProps {
  tone: Tone;
  Icon?: LucideIcon;
  title?: string;
  children: ComponentChildren;
}

export function Badge({ tone, Icon, title, children }: BadgeProps): VNode {
  return (
    <span class={`badge ${tone}`} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** A name and its value, within a `dl`. Nothing at all where there is no value. */
export function Fact({
  name,
  children,
}: {
  name: string;
  children: ComponentChildren;
}): VNode | null {
  if (!children) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface FilterProps {
  label: string;
  value?: string;
  onChange: (value: string) => void;
}

/** Reports its text when the typing pauses. The page's main one takes the key "/". */
export function TextFilter(props: FilterProps & { isMain?: boolean }): VNode {
  const { label, value = "", onChange, isMain } = props;
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string>();
  useKeys(isMain ? { "/": () => input.current?.focus() } : {});
  useEffect(() => {
    if (draft === undefined) return;
    if (draft === value) return setDraft(undefined);
    const timer = setTimeout(() => onChange(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, value]);
  return (
    <label class={isMain ? "filter main" : "filter"}>
      {isMain && <Search />}
      <input
        ref={input}
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        value={draft ?? value}
        onInput={(event) => setDraft(event.currentTarget.value)}
      />
      {isMain && <kbd>/</kbd>}
    </label>
  );
}

/** `choices` are values and their names. The empty value is the default. */
export function ChoiceFilter(props: FilterProps & { choices: [string, string][] }): VNode {
  return (
    <select
      aria-label={props.label}
      value={props.value ?? ""}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {props.choices.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Tabs(props: { label: string; links: [string, string, boolean][] }): VNode {
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.links.map(([name, href, isCurrent]) => (
        <a key={name} href={href} aria-current={isCurrent ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = document.activeElement as HTMLElement | null;
    element?.showModal();
    return () => {
      element?.close();
      opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog ref={dialog} class={isWide ? "wide" : undefined} aria-labelledby={id} onClose={onClose}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <button type="button" class="icon-button" aria-label="Close" onClick={onClose}>
          <X />
        </button>
      </div>
      {children}
    </dialog>
  );
}
