import { diffArrays } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted, shorten } from "../ui/format";
import { type Step, screenOf } from "./step";

const CONTEXT = 2;
const MOST_LINES = 400;
const LONGEST_LINE = 2000;
const TIMEOUT_MS = 1000;

interface Line {
  kind: "same" | "added" | "removed" | "folded";
  text: string;
}

/** One new element renumbers all that follow it, which is no change to them. */
const unnumbered = (line: string): string => line.replace(/^\d+ /, "");

function fold(lines: Line[], keepsStart: boolean, keepsEnd: boolean): Line[] {
  const start = keepsStart ? CONTEXT : 0;
  const end = lines.length - (keepsEnd ? CONTEXT : 0);
  if (end - start < 2) return lines;
  const folded: Line = { kind: "folded", text: counted(end - start, "unchanged line") };
  return [...lines.slice(0, start), folded, ...lines.slice(end)];
}

/** Empty if nothing differs. */
function compare(before: string, after: string): Line[] {
  const [old, now] = [before.trimEnd().split("\n"), after.trimEnd().split("\n")];
  const changes = diffArrays(old.map(unnumbered), now.map(unnumbered), { timeout: TIMEOUT_MS });
  if (!changes) return [{ kind: "folded", text: "The two differ too widely to be compared" }];
  if (!changes.some(({ added, removed }) => added || removed)) return [];

  const lines = changes.flatMap(({ added, removed, count }, i) => {
    const [fromOld, fromNow] = [
      old.splice(0, added ? 0 : count),
      now.splice(0, removed ? 0 : count),
    ];
    const kind = added ? "added" : removed ? "removed" : "same";
    const run = (removed ? fromOld : fromNow).map((text): Line => ({ kind, text }));
    return kind === "same" ? fold(run, i > 0, i < changes.length - 1) : run;
  });
  if (lines.length <= MOST_LINES) return lines;
  const rest = counted(lines.length - MOST_LINES, "more line");
  return [...lines.slice(0, MOST_LINES), { kind: "folded", text: `${rest}, not shown` }];
}

const TAGS = { same: "div", added: "ins", removed: "del", folded: "small" } as const;

export function Diff({
  title,
  before,
  after,
}: {
  title: string;
  before: string;
  after: string;
}): VNode {
  const lines = useMemo(() => compare(before, after), [before, after]);
  return (
    <div class="listing">
      <div class="listing-head">
        {title}
        {lines.length === 0 && <span>No change</span>}
      </div>
      {lines.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard
        <div class="diff" tabIndex={0}>
          {lines.map(({ kind, text }, i) => {
            const Tag = TAGS[kind];
            return <Tag key={i}>{shorten(text, LONGEST_LINE)}</Tag>;
          })}
        </div>
      )}
    </div>
  );
}

/** How what the model was shown at `to` differs from what it was shown at `from`. */
export function Changes({ from, to }: { from: Step; to: Step }): VNode {
  const [before, after] = [from.decision, to.decision];
  const [oldScreen, screen] = [screenOf(before.userPrompt), screenOf(after.userPrompt)];
  const hasScreens = oldScreen !== undefined && screen !== undefined;
  const without = (prompt: string, part?: string): string =>
    hasScreens ? prompt.replace(`<screen>\n${part}</screen>`, "") : prompt;
  return (
    <>
      {hasScreens && <Diff title="Screen" before={oldScreen} after={screen} />}
      <Diff
        title={hasScreens ? "Rest of the prompt" : "Prompt"}
        before={without(before.userPrompt, oldScreen)}
        after={without(after.userPrompt, screen)}
      />
      {before.systemPrompt !== after.systemPrompt && (
        <Diff title="System prompt" before={before.systemPrompt} after={after.systemPrompt} />
      )}
    </>
  );
}
