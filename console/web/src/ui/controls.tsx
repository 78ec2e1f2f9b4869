import { LoaderCircle, type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Mutation } from "../api/mutation";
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
export function TextFilter(
  props: FilterProps & { isMain?: boolean; suggestions?: string[] },
): VNode {
  const { label, value = "", onChange, isMain, suggestions } = props;
  const listId = useId();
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
        list={suggestions && listId}
        value={draft ?? value}
        onInput={(event) => setDraft(event.currentTarget.value)}
      />
      {isMain && <kbd>/</kbd>}
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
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

interface BusyProps {
  /** Shown in place of the children while the mutation runs. */
  busyText: string;
  mutation: Mutation;
  children: ComponentChildren;
}

function BusyLabel({ busyText, mutation, children }: BusyProps): VNode {
  if (!mutation.busy) return <>{children}</>;
  return (
    <>
      <LoaderCircle /> {busyText}
    </>
  );
}

/** A double click's second half may land on what the first has brought up, so it is ignored. */
const isRepeat = (event: MouseEvent): boolean => event.detail > 1;

/** A button that makes a change, once, and shows that it is doing so. */
export function ChangeButton(
  props: BusyProps & { look?: string; job: Parameters<Mutation["run"]>[0] },
): VNode {
  const { look = "", mutation, job } = props;
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-disabled={mutation.busy}
      onClick={(event) => isRepeat(event) || mutation.run(job)}
    >
      <BusyLabel {...props} />
    </button>
  );
}

/** The same, for a form. */
export function SubmitButton(props: BusyProps): VNode {
  return (
    <button
      type="submit"
      class="button primary"
      aria-disabled={props.mutation.busy}
      onClick={(event) => isRepeat(event) && event.preventDefault()}
    >
      <BusyLabel {...props} />
    </button>
  );
}
