import { crc32, deflateSync } from "node:zlib";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
/** PNG's colour types, by the bytes of a pixel. */
const COLOUR_TYPES = { 1: 0, 4: 6 };

const word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");

function chunk(name, ...data) {
  const body = Buffer.concat([Buffer.from(name), ...data]);
  return [word(body.length - name.length), body, word(crc32(body))];
}

/** A PNG whose row `y` is the buffer `rowAt(y)`: for each pixel a byte of grey, or four of RGBA. */
export function png(width, height, rowAt) {
  const rows = Array.from({ length: height }, (_, y) => rowAt(y));
  const form = Buffer.from([8, COLOUR_TYPES[rows[0].length / width], 0, 0, 0]);
  const unfiltered = Buffer.alloc(1);
  return Buffer.concat([
    SIGNATURE,
    ...chunk("IHDR", word(width), word(height), form),
    ...chunk("IDAT", deflateSync(Buffer.concat(rows.flatMap((row) => [unfiltered, row])))),
    ...chunk("IEND"),
  ]);
}
