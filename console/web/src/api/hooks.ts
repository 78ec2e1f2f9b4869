import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GetCallerResponse } from "../../gen/whytap/v1/insight_service_pb";
import { savedPlace, savePlace } from "../ui/place";
import { pause, type ReadOptions, read } from "./cloud";
import { explain } from "./errors";

export const CallerContext = createContext<GetCallerResponse | undefined>(undefined);

/** Who is signed in. Pages are shown only when somebody is. */
export const useCaller = (): GetCallerResponse => useContext(CallerContext) as GetCallerResponse;

export const useIsOperator = (): boolean => useCaller().role === "operator";

export const useMaySubmit = (): boolean => ["operator", "submitter"].includes(useCaller().role);

export interface Loaded<T> {
  /** While new inputs are being loaded, this is still what the old ones gave. */
  value?: T;
  /** The service's refusal. Any other failure is tried again, and leaves the value as it is. */
  failure?: { error: unknown; message: string };
}

export interface Reloadable<T> extends Loaded<T> {
  /** Reads again now, and resolves once the answer is in place. */
  reload: () => Promise<void>;
}

/** Reads whenever `inputs` change, and, if `everyMs` is given, again and again. */
export function useRead<T>(
  call: (options: ReadOptions) => Promise<T>,
  inputs: unknown[],
  everyMs?: number,
): Reloadable<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const [reloads, setReloads] = useState(0);
  const waiters = useRef<(() => void)[]>([]);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const show = (news: Loaded<T>): void => {
      setLoaded(news);
      for (const resolve of waiters.current.splice(0)) resolve();
    };
    const run = async (): Promise<void> => {
      show({ value: await read(call, stop.signal) });
      while (everyMs && !stop.signal.aborted) {
        await pause(everyMs, stop.signal);
        if (!document.hidden) show({ value: await read(call, stop.signal) });
      }
    };
    run().catch((error) => {
      if (!stop.signal.aborted) show({ failure: { error, message: explain(error) } });
    });
    return () => stop.abort();
  }, [...inputs, reloads]);

  const reload = (): Promise<void> =>
    new Promise((resolve) => {
      waiters.current.push(resolve);
      setReloads((count) => count + 1);
    });
  return { ...loaded, reload };
}

export interface Pages<T> extends Reloadable<T[]> {
  /** Asks for one more page. Absent at the end of the list. */
  more?: () => void;
}

/** The first page of a list, and as many more as have been asked for, before a Back or reload too. */
export function usePages<T extends { nextPageToken: string }>(
  call: (pageToken: string, options: ReadOptions) => Promise<T>,
  inputs: unknown[],
  everyMs?: number,
): Pages<T> {
  const list = JSON.stringify(inputs);
  const [asked, setAsked] = useState(savedPlace().pages);
  const count = [savedPlace().pages, asked].find((pages) => pages?.list === list)?.count ?? 1;
  const loaded = useRead(
    async (options) => {
      const pages: T[] = [];
      do pages.push(await call(pages.at(-1)?.nextPageToken ?? "", options));
      while (pages.length < count && pages.at(-1)?.nextPageToken);
      return pages;
    },
    [list, count],
    everyMs,
  );
  const more = (): void => {
    const pages = { list, count: (loaded.value?.length ?? 0) + 1 };
    savePlace({ pages });
    setAsked(pages);
  };
  return { ...loaded, more: loaded.value?.at(-1)?.nextPageToken ? more : undefined };
}
