import {
  ChartColumn,
  FlaskConical,
  Hand,
  ListChecks,
  LogOut,
  Moon,
  Pause,
  Repeat2,
  Server,
  Sun,
  WifiOff,
} from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { insights, stalledReads, tasks } from "./api/cloud";
import { useCaller, useRead } from "./api/hooks";
import { signOut } from "./api/session";
import { useWatched, Watched } from "./api/watched";
import icon from "./icon.svg";
import { shorten } from "./ui/format";
import { Message } from "./ui/text";

const REFRESH_MS = 10_000;

const SECTIONS = [
  { href: "/", name: "Tasks", Icon: ListChecks, paths: /^\/($|tasks|search|compare)/ },
  { href: "/suites", name: "Suites", Icon: FlaskConical, paths: /^\/suites/ },
  { href: "/approvals", name: "Approvals", Icon: Hand, paths: /^\/approvals/ },
  { href: "/overview", name: "Overview", Icon: ChartColumn, paths: /^\/(overview|spend|audit)/ },
  { href: "/skills", name: "Skills", Icon: Repeat2, paths: /^\/skills/ },
  { href: "/hosts", name: "Hosts", Icon: Server, paths: /^\/hosts/ },
];

const root = document.documentElement;
const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = new Watched(darkQuery.matches);
darkQuery.addEventListener("change", ({ matches }) => {
  systemIsDark.value = matches;
});
root.dataset.theme = localStorage.getItem("theme") ?? "";

/** Choosing the system's own theme goes back to following the system. */
function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(root.dataset.theme);
  const isSystemDark = useWatched(systemIsDark);
  const isDark = theme ? theme === "dark" : isSystemDark;
  const other = isDark ? "light" : "dark";
  const change = (): void => {
    root.dataset.theme = isDark === isSystemDark ? other : "";
    localStorage.setItem("theme", root.dataset.theme);
    setTheme(root.dataset.theme);
  };
  const label = `Use the ${other} theme`;
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={change}>
      {isDark ? <Sun /> : <Moon />}
    </button>
  );
}

export function ConnectionNotice(): VNode {
  const [stall] = useWatched(stalledReads);
  return (
    <div role="status">
      {stall && (
        <p class="connection">
          <WifiOff />
          <span>
            <Message text={shorten(stall.cause || "Connection lost", 120)} /> Trying again…
          </span>
        </p>
      )}
    </div>
  );
}

/** The page of approvals has its own count, which is newer. */
function WaitingCount(): VNode | null {
  const isThere = useLocation().path === "/approvals";
  const { value } = useRead(
    async (options) => (isThere ? undefined : tasks.listApprovals({ pageSize: 9 }, options)),
    [isThere],
    REFRESH_MS,
  );
  if (!value?.approvals.length) return null;
  return (
    <span class="nav-count" title="Waiting for approval">
      {value.approvals.length}
      {value.nextPageToken && "+"}
    </span>
  );
}

function PausedNotice(): VNode {
  const atSignIn = useCaller();
  const { value = atSignIn } = useRead(
    (options) => insights.getCaller({}, options),
    [],
    REFRESH_MS,
  );
  return (
    <div role="status">
      {value.queuePaused && (
        <p class="notice warn paused">
          <Pause />
          <span>
            <b>The queue is paused.</b> Running tasks go on, and no other starts until somebody runs{" "}
            <code>cloud-service queue resume</code>.
          </span>
        </p>
      )}
    </div>
  );
}

export function Shell({ children }: { children: ComponentChildren }): VNode {
  const { path } = useLocation();
  const { name, role, project } = useCaller();
  return (
    <>
      <header class="bar">
        <a class="skip" href="#content">
          Skip to the content
        </a>
        <a class="brand" href="/">
          <img src={icon} alt="" width={24} height={24} /> Whytap
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(({ href, name, Icon, paths }) => (
            <a key={href} href={href} aria-current={paths.test(path) ? "page" : undefined}>
              <Icon /> {name} {href === "/approvals" && <WaitingCount />}
            </a>
          ))}
        </nav>
        <span class="caller">
          <span>
            <b>{name}</b> {name !== role && role}
          </span>
          <span>project {project}</span>
        </span>
        <ThemeSwitch />
        <button
          type="button"
          class="icon-button"
          aria-label="Sign out"
          title="Sign out"
          onClick={signOut}
        >
          <LogOut />
        </button>
      </header>
      <ConnectionNotice />
      <main id="content" tabIndex={-1}>
        <PausedNotice />
        {children}
      </main>
    </>
  );
}
