import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { GetCallerResponse } from "../../gen/whytap/v1/insight_service_pb";
import { explain, pause, type ReadOptions, read } from "./cloud";

export const CallerContext = createContext<GetCallerResponse | undefined>(undefined);

/** Who is signed in. Pages are shown only when somebody is. */
export const useCaller = (): GetCallerResponse => useContext(CallerContext) as GetCallerResponse;

export const useIsOperator = (): boolean => useCaller().role === "operator";

export interface Loaded<T> {
  /** While new inputs are being loaded, this is still what the old ones gave. */
  value?: T;
  failure?: { error: unknown; message: string };
}

/** Reads whenever `inputs` change, and, if `everyMs` is given, again and again. */
export function useRead<T>(
  call: (options: ReadOptions) => Promise<T>,
  inputs: unknown[],
  everyMs?: number,
): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    const stop = new AbortController();
    const run = async (): Promise<void> => {
      setLoaded({ value: await read(call, stop.signal) });
      while (everyMs && !stop.signal.aborted) {
        await pause(everyMs, stop.signal);
        if (!document.hidden) setLoaded({ value: await read(call, stop.signal) });
      }
    };
    run().catch((error) => {
      if (!stop.signal.aborted) setLoaded({ failure: { error, message: explain(error) } });
    });
    return () => stop.abort();
  }, inputs);
  return loaded;
}

export interface Pages<T> extends Loaded<T[]> {
  /** Asks for one more page. Absent at the end of the list. */
  more?: () => void;
}

/** The first page of a list, and as many more as have been asked for. */
export function usePages<T extends { nextPageToken: string }>(
  call: (pageToken: string, options: ReadOptions) => Promise<T>,
  inputs: unknown[],
  everyMs?: number,
): Pages<T> {
  const list = JSON.stringify(inputs);
  const [asked, setAsked] = useState({ list, count: 1 });
  const count = asked.list === list ? asked.count : 1;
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
  const hasMore = loaded.value?.at(-1)?.nextPageToken;
  return { ...loaded, more: hasMore ? () => setAsked({ list, count: count + 1 }) : undefined };
}

export interface Mutation {
  busy: boolean;
  problem: string;
  run: (call: () => Promise<unknown>) => Promise<void>;
}

/** For a call that changes something, which is never repeated unasked. */
export function useMutation(): Mutation {
  const [state, setState] = useState({ busy: false, problem: "" });
  const run = async (call: () => Promise<unknown>): Promise<void> => {
    if (state.busy) return;
    setState({ busy: true, problem: "" });
    const problem = await call().then(() => "", explain);
    setState({ busy: false, problem });
  };
  return { ...state, run };
}
