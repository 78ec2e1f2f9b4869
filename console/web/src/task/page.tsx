import { LoaderCircle } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import type { ModelMiss } from "../../gen/whytap/v1/decision_pb";
import { useArrival, useKeys, useTitle } from "../ui/browser";
import { taskLink } from "../ui/links";
import { isReturning } from "../ui/place";
import { Problem } from "../ui/states";
import { isFinal } from "../ui/status";
import { type CardProps, StepCard, stepElementId } from "./card";
import { Miss } from "./decision-fields";
import { NoSteps, NoTask } from "./empty";
import { FilmStrip, stepInView } from "./filmstrip";
import { TaskHead } from "./header";
import { type History, STEPS_PER_LOAD, type TaskLog, useTaskLog } from "./log";
import { WithAlbum } from "./screenshot";
import { type Step, wentWrong } from "./step";

/** Within this many pixels of the page's end, a reader is following the live steps. */
const FOLLOWING_PX = 80;

function showStep(index: number, mayScroll = true): void {
  const card = document.getElementById(stepElementId(index));
  if (mayScroll) card?.scrollIntoView();
  card?.focus({ preventScroll: true });
}

/** A card that is drawn again only when it has changed. */
function KeptCard(props: CardProps): VNode {
  const { step, next, misses, isChosen } = props;
  return useMemo(() => <StepCard {...props} />, [step, next, misses.length, isChosen]);
}

/** Reads on as it comes near the view. */
export function MoreSteps({ last, logs }: { last: number; logs: TaskLog[] }): VNode {
  const line = useRef<HTMLParagraphElement>(null);
  useArrival(line, 3000, () => logs.map((log) => log.want(last + STEPS_PER_LOAD)), [last]);
  return (
    <p ref={line} class="coming">
      <LoaderCircle /> Loading more steps…
    </p>
  );
}

/** Keeps the newest step in view, for a reader who has scrolled to the end. */
function useFollowing(steps: Step[], isLive: boolean): void {
  const page = document.documentElement;
  const wasAtEnd =
    isLive && scrollY > 0 && page.scrollHeight - scrollY - innerHeight < FOLLOWING_PX;
  useLayoutEffect(() => {
    if (wasAtEnd) scrollTo(0, page.scrollHeight);
  }, [steps]);
}

function useStepKeys(taskId: string, steps: Step[], chosen: number): void {
  const { route } = useLocation();
  const go = (step?: Step): void => {
    if (!step) return;
    route(taskLink(taskId, step.index), true);
    showStep(step.index);
  };
  const here = (): number => {
    const box = document.getElementById(stepElementId(chosen))?.getBoundingClientRect();
    if (box && box.bottom > 0 && box.top < innerHeight) return chosen;
    return scrollY === 0 ? 0 : (stepInView(steps)?.index ?? 0);
  };
  const after = (index: number): Step[] => steps.filter((step) => step.index > index);
  const before = (index: number): Step[] => steps.filter((step) => step.index < index);
  useKeys({
    j: () => go(after(here())[0]),
    k: () => go(before(here()).at(-1)),
    u: () => go(after(here()).find(wentWrong) ?? steps.find(wentWrong)),
  });
}

function Steps(props: { history: History; log: TaskLog; chosen: number }): VNode {
  const { history, log, chosen } = props;
  const { task, steps, misses, hasMore } = history;
  const isThere = steps.some((step) => step.index === chosen);
  const isLive = !isFinal(task) && !hasMore;
  useEffect(() => log.want(chosen), [chosen]);
  useEffect(() => showStep(chosen, !isReturning()), [chosen, isThere]);
  useFollowing(steps, isLive);
  useStepKeys(task.taskId, steps, chosen);

  const missesAt = (index: number): ModelMiss[] =>
    misses.filter((miss) => miss.stepIndex === index);
  const undecided = hasMore
    ? []
    : misses.filter((miss) => !steps.some((step) => step.index === miss.stepIndex));
  return (
    <div class={steps.length > 0 ? "history" : undefined}>
      {steps.length > 0 && <FilmStrip steps={steps} chosen={chosen} />}
      <div class="steps">
        {chosen > 0 && !isThere && !hasMore && isFinal(task) && (
          <Problem>{`This task has no step ${chosen}.`}</Problem>
        )}
        {steps.length === 0 && <NoSteps task={task} />}
        {steps.map((step, i) => (
          <KeptCard
            key={step.index}
            step={step}
            next={steps[i + 1]}
            misses={missesAt(step.index)}
            isChosen={step.index === chosen}
            isDistant={i >= STEPS_PER_LOAD}
          />
        ))}
        {undecided.map((miss) => (
          <Miss key={`${miss.stepIndex} ${miss.attempt}`} miss={miss} />
        ))}
        {hasMore && <MoreSteps last={steps.at(-1)?.index ?? 0} logs={[log]} />}
        {isLive && steps.length > 0 && (
          <p class="coming">
            <LoaderCircle /> Live: the next step will appear here.
          </p>
        )}
      </div>
    </div>
  );
}

/** `stepIndex` is 0 where the address names no step. */
export function TaskPage({ taskId, stepIndex }: { taskId: string; stepIndex: number }): VNode {
  const [{ value: history, failure }, log] = useTaskLog(taskId);
  useTitle(history?.task.goal || taskId);
  if (!history) return <NoTask taskId={taskId} failure={failure} />;

  // A link to the step that the address names already changes nothing that an effect could see.
  const showAgain = (event: MouseEvent): void => {
    const href = (event.target as Element).closest("a")?.getAttribute("href");
    if (href === taskLink(taskId, stepIndex)) showStep(stepIndex);
  };
  return (
    <WithAlbum>
      <div onClickCapture={showAgain} onLoadCapture={() => log.notePicture()}>
        <TaskHead
          task={history.task}
          isFlow={!!(history.steps[0]?.decision.flow || history.task.options?.flowSha256)}
          reload={() => log.reload()}
        />
        <Steps history={history} log={log} chosen={stepIndex} />
      </div>
    </WithAlbum>
  );
}
