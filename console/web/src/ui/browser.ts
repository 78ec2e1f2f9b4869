// Hooks on the browser's own state and events.
import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { shorten } from "./format";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${shorten(title, 80)} · Whytap`;
  }, [title]);
}

/** Runs `actions[key]` for a key that is pressed outside any field or dialog. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const action = latest.current[event.key];
      const isTyping = (event.target as Element).closest("input, textarea, select, dialog");
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, []);
}

/** Calls `arrive` once, when the element is first within `margin` pixels of the view. */
export function useArrival(
  element: RefObject<Element | null>,
  margin: number,
  arrive: () => void,
  inputs: unknown[],
): void {
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        arrive();
      },
      { rootMargin: `${margin}px` },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, inputs);
}

export function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}
