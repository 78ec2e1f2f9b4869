import { useEffect, useState } from "preact/hooks";

/** A value that lives outside any component, and that components can follow. */
export class Watched<T> {
  #value: T;
  #followers = new Set<(value: T) => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
    for (const follower of this.#followers) follower(value);
  }

  /** Calls `follower` now and on each change, until the function that it returns is called. */
  follow(follower: (value: T) => void): () => void {
    this.#followers.add(follower);
    follower(this.#value);
    return () => this.#followers.delete(follower);
  }
}

export function useWatched<T>(watched: Watched<T>): T {
  const [, setSeen] = useState(watched.value);
  useEffect(() => watched.follow(setSeen), [watched]);
  return watched.value;
}
