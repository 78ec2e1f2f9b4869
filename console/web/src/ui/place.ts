// Where the reader was on a page. It is kept in the browser's history, for Back and reload.
import { useLayoutEffect } from "preact/hooks";
import { useWatched, Watched } from "../api/watched";

/** Browsers limit how often the history may be written. */
const SAVE_DELAY_MS = 200;
const READER_INPUTS = ["wheel", "pointerdown", "keydown"];

interface Place {
  scrollY?: number;
  /** How many pages of which list were shown. */
  pages?: { list: string; count: number };
}

export const savedPlace = (): Place => history.state ?? {};

export function savePlace(changes: Place): void {
  history.replaceState({ ...savedPlace(), ...changes }, "");
}

interface Arrival {
  address: string;
  scrollY: number;
}

const arrivalHere = (): Arrival => ({ address: location.href, scrollY: savedPlace().scrollY ?? 0 });

/** The last arrival by Back, Forward or a reload, until a link leads elsewhere. */
const arrival = new Watched<Arrival | undefined>(arrivalHere());
let isRestoring = false;
let saveTimer: number | undefined;

function saveScroll(): void {
  clearTimeout(saveTimer);
  if (!isRestoring) savePlace({ scrollY });
}

history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(saveScroll, SAVE_DELAY_MS);
});
addEventListener("click", saveScroll, { capture: true });
addEventListener("beforeunload", saveScroll);
addEventListener("popstate", () => {
  clearTimeout(saveTimer);
  // A link within the page has no state, and the browser scrolls to its target.
  if (history.state) arrival.value = arrivalHere();
});

/** Whether the page is being put back where it was, so that nothing else should scroll it. */
export const isReturning = (): boolean =>
  arrival.value?.address === location.href && arrival.value.scrollY > 0;

/** Follows the page as it grows, until it is long enough or the reader takes over. */
function restoreScroll(top: number): () => void {
  const observer = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) stop();
  });
  const stop = (): void => {
    isRestoring = false;
    observer.disconnect();
    for (const input of READER_INPUTS) removeEventListener(input, stop);
  };
  isRestoring = true;
  observer.observe(document.body);
  for (const input of READER_INPUTS) addEventListener(input, stop);
  return stop;
}

/** A new page starts at its top, and one that is returned to where it was left. */
export function useScrollPlace(pageKey: unknown, url: string): void {
  const arrived = useWatched(arrival);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    document.getElementById("content")?.focus({ preventScroll: true });
  }, [pageKey]);
  useLayoutEffect(() => {
    if (arrived?.address === location.href) return restoreScroll(arrived.scrollY);
    arrival.value = undefined;
  }, [arrived, url]);
}
