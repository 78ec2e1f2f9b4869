// One task's history, read page by page and kept up to date.

import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { ModelMiss } from "../../gen/whytap/v1/decision_pb";
import { type Task, TaskStatus } from "../../gen/whytap/v1/task_pb";
import { listApprovals } from "../api/approvals";
import { pause, read, tasks } from "../api/cloud";
import { explain } from "../api/errors";
import type { Loaded } from "../api/hooks";
import { allPages } from "../api/paging";
import { useWatched, Watched } from "../api/watched";
import { useIsVisible } from "../ui/browser";
import { isFinal } from "../ui/status";
import { type Step, stepsOf } from "./step";

/** A small first page shows as soon for a long task as for a short one. */
const FIRST_PAGE = 10;
const LATER_PAGES = 100;
/** Drawing the later ones would hold up the first screenshot, so they wait for it, up to this long. */
const PICTURE_TIMEOUT_MS = 1000;
/** This many steps are read unasked, and as many again each time that the reader nears the end. */
export const STEPS_PER_LOAD = 200;
/** WatchTask reports no screenshots or misses, and sends nothing on a dead connection. */
const POLL_MS = 3000;

export interface History {
  task: Task;
  /** In order, from the first. */
  steps: Step[];
  misses: ModelMiss[];
  hasMore: boolean;
}

const isSame = (a: Step, b: Step): boolean =>
  !a.result === !b.result &&
  !a.verdict === !b.verdict &&
  a.hasScreenshot === b.hasScreenshot &&
  a.approval?.waiting === b.approval?.waiting &&
  a.approval?.answer?.ruling === b.approval?.answer?.ruling;

/** A step that has not changed stays the same object, and so is not drawn again. */
function merge(known: Step[], news: Step[]): Step[] {
  const steps = new Map(known.map((step) => [step.index, step]));
  for (const step of news) {
    const old = steps.get(step.index);
    if (!old || !isSame(old, step)) steps.set(step.index, step);
  }
  return [...steps.values()].sort((a, b) => a.index - b.index);
}

export class TaskLog {
  readonly state = new Watched<Loaded<History>>({});
  readonly #taskId: string;
  #wanted = STEPS_PER_LOAD;
  /** The first step that WatchTask has had news of since the last round. */
  #stale = Infinity;
  #wakeUp = new AbortController();
  readonly #waiters: (() => void)[] = [];
  readonly #pictured = new AbortController();

  constructor(taskId: string) {
    this.#taskId = taskId;
  }

  get #lastIndex(): number {
    return this.state.value.value?.steps.at(-1)?.index ?? 0;
  }

  /** Reads again now. */
  refresh(): void {
    this.#wakeUp.abort();
  }

  /** The same, but resolves once the task is in place. */
  async reload(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#waiters.push(resolve);
      this.refresh();
    });
  }

  /** Says that a screenshot has been loaded. */
  notePicture(): void {
    requestAnimationFrame(() => this.#pictured.abort());
  }

  /** Reads on until this step is there. */
  want(stepIndex: number): void {
    if (stepIndex <= this.#wanted) return;
    this.#wanted = stepIndex;
    this.refresh();
  }

  async #readMisses(signal: AbortSignal): Promise<ModelMiss[]> {
    const pages = await allPages((pageToken) =>
      read(
        (options) => tasks.listModelMisses({ taskId: this.#taskId, pageToken }, options),
        signal,
      ),
    );
    return pages.flatMap((page) => page.misses);
  }

  #readSteps(firstStep: number, signal: AbortSignal): ReturnType<typeof tasks.listDecisions> {
    const pageSize = this.state.value.value ? LATER_PAGES : FIRST_PAGE;
    const request = { taskId: this.#taskId, firstStep, pageSize };
    return read((options) => tasks.listDecisions(request, options), signal);
  }

  /** The task is read before its steps, so a final status comes with all that led to it. */
  async #catchUp(signal: AbortSignal): Promise<History> {
    // A step's verdict comes with the next step, so the last two are read again.
    let firstStep = Math.max(1, Math.min(this.#stale, this.#lastIndex - 1));
    this.#stale = Infinity;
    const taskId = this.#taskId;
    const task = (await read((options) => tasks.getTask({ taskId }, options), signal)).task as Task;
    let [page, misses, approvals] = await Promise.all([
      this.#readSteps(firstStep, signal),
      this.#readMisses(signal),
      read((options) => listApprovals(taskId, options), signal),
    ]);
    for (;;) {
      const steps = merge(this.state.value.value?.steps ?? [], stepsOf(page, approvals));
      const history = { task, steps, misses, hasMore: page.nextPageToken !== "" };
      this.state.value = { value: history };
      firstStep = (page.decisions.at(-1)?.stepIndex ?? 0) + 1;
      if (!history.hasMore || (firstStep > this.#wanted && steps.length >= STEPS_PER_LOAD))
        return history;
      if (steps.length <= FIRST_PAGE && steps[0]?.hasScreenshot) {
        await pause(PICTURE_TIMEOUT_MS, AbortSignal.any([signal, this.#pictured.signal]));
      }
      page = await this.#readSteps(firstStep, signal);
    }
  }

  async run(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted) {
        this.#wakeUp = new AbortController();
        const waiters = this.#waiters.splice(0);
        const { task, steps, hasMore } = await this.#catchUp(signal);
        for (const resolve of waiters) resolve();
        // A step that was reported out of order, while nothing was watching.
        if (!hasMore && steps.length < task.stepCount) this.#stale = 1;
        const isSettled = isFinal(task) && task.status !== TaskStatus.LOST && this.#stale > 1;
        const woken = AbortSignal.any([signal, this.#wakeUp.signal]);
        await pause(isSettled ? 20 * POLL_MS : POLL_MS, woken);
      }
    } catch (error) {
      if (!signal.aborted) this.state.value = { failure: { error, message: explain(error) } };
    }
  }

  /** Refreshes at each WatchTask event. If the stream fails, the next refresh reports the cause. */
  async watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const request = { taskId: this.#taskId, firstStep: this.#lastIndex };
      try {
        for await (const { event } of tasks.watchTask(request, { signal })) {
          if (event.case && event.case !== "task") {
            this.#stale = Math.min(this.#stale, event.value.stepIndex);
          }
          this.refresh();
        }
      } catch {
        this.refresh();
      }
      await pause(POLL_MS, signal);
    }
  }
}

export function useTaskLog(taskId: string): [Loaded<History>, TaskLog] {
  const log = useMemo(() => new TaskLog(taskId), [taskId]);
  const loaded = useWatched(log.state);
  useLayoutEffect(() => {
    const stop = new AbortController();
    log.run(stop.signal);
    return () => stop.abort();
  }, [log]);

  // A browser has six connections to a server, so tabs that are out of sight must hold none.
  const isVisible = useIsVisible();
  const isLive =
    isVisible && !!loaded.value && !loaded.value.hasMore && !isFinal(loaded.value.task);
  useEffect(() => {
    const stop = new AbortController();
    if (isLive) log.watch(stop.signal);
    return () => stop.abort();
  }, [log, isLive]);
  return [loaded, log];
}
