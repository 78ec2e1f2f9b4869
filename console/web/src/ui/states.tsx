// What a page shows in place of its content.
import { CircleAlert, Inbox, Lock, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { type Loaded, useCaller } from "../api/hooks";
import { Message } from "./text";

interface EmptyProps {
  title: string;
  Icon?: LucideIcon;
  /** It is all that the page has. */
  isPage?: boolean;
  children: ComponentChildren;
}

/** Says why there is nothing here. */
export function Empty({ title, Icon = Inbox, isPage, children }: EmptyProps): VNode {
  const Heading = isPage ? "h1" : "h2";
  return (
    <div class="empty">
      <Icon />
      <Heading>{title}</Heading>
      <p>{children}</p>
    </div>
  );
}

/** Shows nothing for no text. */
export function Problem({ children }: { children: string }): VNode | null {
  if (!children) return null;
  return (
    <p class="notice bad" role="alert">
      <CircleAlert />
      <Message text={children} />
    </p>
  );
}

/** For what has no value yet: its failure, or a sign that it is coming. */
export function Pending({ failure }: Loaded<unknown>): VNode {
  if (failure) return <Problem>{failure.message}</Problem>;
  return <div class="loading" role="progressbar" aria-label="Loading" />;
}

/** Shows its children to readers and operators, and tells a host why it gets none. */
export function NotForHosts({ what, children }: { what: string; children: VNode }): VNode {
  if (useCaller().role !== "host") return children;
  return (
    <Empty title={`A host's token cannot see ${what}`} Icon={Lock}>
      It may read only its own tasks, and the skills. Sign in with a reader's or an operator's token
      to see the whole fleet.
    </Empty>
  );
}

export function MoreButton({ more }: { more?: () => void }): VNode | null {
  if (!more) return null;
  return (
    <button type="button" class="button more" onClick={more}>
      Show more
    </button>
  );
}
