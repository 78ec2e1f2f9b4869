import { createContext, type VNode } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Rect } from "../../gen/whytap/v1/step_pb";
import { read, tasks } from "../api/cloud";
import { useArrival } from "../ui/browser";
import type { Step } from "./step";

/** Anything else, such as SVG, could carry a script. */
const MEDIA_TYPES = ["image/png", "image/jpeg", "image/webp"];

interface Picture {
  url: string;
  /** In the units of a Rect. */
  width: number;
  height: number;
}

/** A page's screenshots, each fetched once. */
class Album {
  readonly #pictures = new Map<string, Promise<Picture | undefined>>();
  readonly #stop = new AbortController();

  async #fetch(taskId: string, stepIndex: number): Promise<Picture | undefined> {
    const { screenshot } = await read(
      (options) => tasks.getScreenshot({ taskId, stepIndex }, options),
      this.#stop.signal,
    );
    const image = screenshot?.image;
    if (!image || !MEDIA_TYPES.includes(image.mediaType)) return undefined;
    const url = URL.createObjectURL(new Blob([image.data.slice()], { type: image.mediaType }));
    return { url, width: screenshot.screenWidth, height: screenshot.screenHeight };
  }

  get(taskId: string, index: number): Promise<Picture | undefined> {
    const key = `${index} ${taskId}`;
    const picture = this.#pictures.get(key) ?? this.#fetch(taskId, index).catch(() => undefined);
    this.#pictures.set(key, picture);
    return picture;
  }

  close(): void {
    this.#stop.abort();
    for (const picture of this.#pictures.values()) {
      picture.then((found) => found && URL.revokeObjectURL(found.url));
    }
  }
}

const AlbumContext = createContext(new Album());

export function WithAlbum({ children }: { children: VNode }): VNode {
  const album = useMemo(() => new Album(), []);
  useEffect(() => () => album.close(), [album]);
  return <AlbumContext.Provider value={album}>{children}</AlbumContext.Provider>;
}

function Mark({ target, picture }: { target: Rect; picture: Picture }): VNode {
  const part = (length: number, whole: number): string => `${(100 * length) / whole}%`;
  const style = {
    left: part(target.x, picture.width),
    top: part(target.y, picture.height),
    width: part(target.width, picture.width),
    height: part(target.height, picture.height),
  };
  return <span class="mark" style={style} />;
}

interface MarkedScreenProps {
  taskId: string;
  index: number;
  target?: Rect;
  alt: string;
  /** Shown if the step turns out to have no picture. */
  fallback?: VNode;
}

export function MarkedScreen({ taskId, index, target, alt, fallback }: MarkedScreenProps): VNode {
  const album = useContext(AlbumContext);
  const frame = useRef<HTMLSpanElement>(null);
  const [loaded, setLoaded] = useState<{ picture?: Picture }>();
  const load = async (): Promise<void> => setLoaded({ picture: await album.get(taskId, index) });
  useArrival(frame, 800, load, [taskId, index]);
  const picture = loaded?.picture;
  if (loaded && !picture && fallback) return fallback;

  const isMeasured = picture && picture.width > 0 && picture.height > 0;
  const isLandscape = isMeasured && picture.width > picture.height;
  return (
    <span
      ref={frame}
      class={picture ? `screenshot ${isLandscape ? "landscape" : ""}` : "screenshot waiting"}
      style={isMeasured ? { aspectRatio: `${picture.width} / ${picture.height}` } : undefined}
    >
      {picture && <img src={picture.url} alt={alt} />}
      {isMeasured && target && <Mark target={target} picture={picture} />}
    </span>
  );
}

interface ScreenshotProps {
  step: Step;
  alt: string;
  isUnmarked?: boolean;
}

/** The screen on which the step was decided, with the element that it touched marked. */
export function Screenshot({ step, alt, isUnmarked }: ScreenshotProps): VNode {
  const target = step.result?.target ?? step.approval?.request?.target;
  return (
    <MarkedScreen
      taskId={step.decision.taskId}
      index={step.index}
      target={isUnmarked ? undefined : target}
      alt={alt}
    />
  );
}
