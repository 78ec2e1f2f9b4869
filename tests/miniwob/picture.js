// What the scripted solver can make out in the picture that comes with a prompt.

/** The request's picture as `{width, height, data}` in RGBA, if it has one. */
export async function pictureOf({ body }) {
  const [, base64] = /data:image\/png;base64,([^"]+)/.exec(JSON.stringify(body.messages)) ?? [];
  if (!base64) return undefined;
  const { PNG } = await import("pngjs");
  return PNG.sync.read(Buffer.from(base64, "base64"));
}

const COLOURS = {
  black: [0, 0, 0],
  red: [255, 0, 0],
  green: [0, 128, 0],
  blue: [0, 0, 255],
  aqua: [0, 255, 255],
  magenta: [255, 0, 255],
  yellow: [255, 255, 0],
};

/** Takes from `unseen` the pixels that are joined to this one. */
function flood(unseen, start, width) {
  const joined = [start];
  unseen.delete(start);
  for (const at of joined) {
    for (const next of [at - 1, at + 1, at - width, at + width]) {
      if (unseen.delete(next)) joined.push(next);
    }
  }
  return joined.map((at) => ({ x: at % width, y: Math.floor(at / width) }));
}

function extent(pixels, axis) {
  const low = pixels.reduce((least, pixel) => Math.min(least, pixel[axis]), Infinity);
  const high = pixels.reduce((most, pixel) => Math.max(most, pixel[axis]), 0);
  return { middle: Math.round((low + high) / 2), length: high - low + 1 };
}

/** Each patch of one colour: its `colour`, `pixels`, `width`, `height`, and its box's middle. */
function patchesOf({ width, height, data }) {
  return Object.entries(COLOURS).flatMap(([colour, channels]) => {
    const unseen = new Set();
    for (let at = 0; at < width * height; at++) {
      if (channels.every((value, channel) => Math.abs(data[at * 4 + channel] - value) < 40))
        unseen.add(at);
    }
    const patches = [];
    for (const start of unseen) {
      const pixels = flood(unseen, start, width);
      const [across, down] = [extent(pixels, "x"), extent(pixels, "y")];
      const box = { x: across.middle, y: down.middle, width: across.length, height: down.length };
      patches.push({ colour, pixels, ...box });
    }
    return patches;
  });
}

/** Sizes are shares of the picture's width. */
const isSized = (patch, picture, least, most) =>
  [patch.width, patch.height].every(
    (side) => side > least * picture.width && side < most * picture.width,
  );

/** The large figures that are drawn with a black line, from left to right. */
export const outlinesIn = (picture) =>
  patchesOf(picture)
    .filter((patch) => patch.colour === "black" && isSized(patch, picture, 0.25, 0.6))
    .sort((a, b) => a.x - b.x);

/** The small filled shapes. Each has a `kind`, told by how much of its box it fills. */
export function shapesIn(picture) {
  const kindOf = ({ pixels, width, height }) => {
    const filled = pixels.length / (width * height);
    if (filled > 0.9) return "rectangles";
    return filled > 0.66 ? "circles" : "triangles";
  };
  return patchesOf(picture)
    .filter((patch) => isSized(patch, picture, 0.08, 0.15))
    .map((patch) => ({ ...patch, kind: kindOf(patch) }));
}

/** The distance from a regular polygon's centre to its line rises and falls once for each side. */
export function sidesOf({ pixels }) {
  const sum = (term) => pixels.reduce((total, pixel) => total + term(pixel), 0);
  const centre = { x: sum(({ x }) => x) / pixels.length, y: sum(({ y }) => y) / pixels.length };
  const radius = ({ x, y }) => Math.hypot(x - centre.x, y - centre.y);
  const angle = ({ x, y }) => Math.atan2(y - centre.y, x - centre.x);
  const mean = sum(radius) / pixels.length;
  const strength = (sides) =>
    Math.hypot(
      ...[Math.cos, Math.sin].map((wave) =>
        sum((pixel) => (radius(pixel) - mean) * wave(sides * angle(pixel))),
      ),
    );
  return [3, 4, 5, 6, 7].reduce((best, sides) => (strength(sides) > strength(best) ? sides : best));
}
