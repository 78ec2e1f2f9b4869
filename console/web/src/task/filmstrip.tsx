import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { taskLink } from "../ui/links";
import { stepElementId } from "./card";
import { Words } from "./decision-fields";
import { Screenshot } from "./screenshot";
import { describeStep, isUnmet, type Step, wentWrong } from "./step";

/** The step whose card is being read: the first that reaches well into the view. */
export function stepInView(steps: Step[]): Step | undefined {
  const reaches = (step?: Step): boolean => {
    const card = step && document.getElementById(stepElementId(step.index));
    return (card?.getBoundingClientRect().bottom ?? 0) > innerHeight / 4;
  };
  let [low, high] = [0, steps.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reaches(steps[middle])) high = middle;
    else low = middle + 1;
  }
  return steps[low];
}

function Frame({ step, isCurrent }: { step: Step; isCurrent: boolean }): VNode {
  return useMemo(
    () => (
      <li class={wentWrong(step) ? "wrong" : undefined}>
        <a
          href={taskLink(step.decision.taskId, step.index)}
          aria-current={isCurrent ? "step" : undefined}
          tabIndex={isCurrent ? 0 : -1}
        >
          {step.hasScreenshot && <Screenshot step={step} alt="" />}
          <span class="frame-number">
            {step.index}
            {wentWrong(step) && <em> {isUnmet(step) ? "Not met" : "Trouble"}</em>}
          </span>
          <span class="frame-words">
            <Words phrase={describeStep(step)} limit={40} />
          </span>
        </a>
      </li>
    ),
    [step, isCurrent],
  );
}

/** The strip is one stop for Tab, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent): void {
  const frame = (event.target as Element).closest("li");
  const [before, after] = [frame?.previousElementSibling, frame?.nextElementSibling];
  const to = { ArrowUp: before, ArrowLeft: before, ArrowDown: after, ArrowRight: after }[event.key];
  if (!to) return;
  event.preventDefault();
  to.querySelector("a")?.focus();
}

/** Every step in small, with the one that is being read marked. */
export function FilmStrip({ steps, chosen }: { steps: Step[]; chosen: number }): VNode {
  const strip = useRef<HTMLOListElement>(null);
  const [current, setCurrent] = useState<number>();
  useEffect(() => {
    // The last cards cannot reach the top, so a chosen one counts for as long as it is whole in view.
    const follow = (): void => {
      const box = document.getElementById(stepElementId(chosen))?.getBoundingClientRect();
      const isInView = box && box.top >= 0 && box.bottom <= innerHeight;
      setCurrent(isInView ? chosen : stepInView(steps)?.index);
    };
    follow();
    addEventListener("scroll", follow, { passive: true });
    return () => removeEventListener("scroll", follow);
  }, [steps, chosen]);
  useEffect(() => {
    const list = strip.current;
    const frame = list?.querySelector<HTMLElement>("[aria-current]")?.parentElement;
    if (!list || !frame) return;
    list.scrollTo(
      frame.offsetLeft - (list.clientWidth - frame.offsetWidth) / 2,
      frame.offsetTop - (list.clientHeight - frame.offsetHeight) / 2,
    );
  }, [current]);

  return (
    <nav class="film" aria-label="Steps">
      <ol ref={strip} onKeyDown={moveFocus}>
        {steps.map((step) => (
          <Frame
            key={step.index}
            step={step}
            isCurrent={step.index === (current ?? steps[0]?.index)}
          />
        ))}
      </ol>
      <p class="keys">
        <kbd>j</kbd> <kbd>k</kbd> next and previous
        {steps.some(wentWrong) && (
          <span>
            <kbd>u</kbd> what went wrong
          </span>
        )}
      </p>
    </nav>
  );
}
