// Where a search's words are in a text, by the service's rule: whole, in any case and width. Pure.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`;
/** A word, or a run of a script that has no spaces between its words. */
const RUNS = new RegExp(`([${UNSPACED}]+)|(?!\\p{M})(?:${LETTER})+`, "gu");

const BEFORE_MATCH = 60;
const AFTER_MATCH = 120;
/** The service indexes no more of a decision than this many bytes. */
const INDEXED = 32 * 1024;

export interface Match {
  word: string;
  start: number;
  end: number;
}

const fold = (text: string): string =>
  text.normalize("NFKC").toUpperCase().toLowerCase().replaceAll("i\u0307", "i");

export const wordsOf = (query: string): string[] => [...new Set(fold(query).match(RUNS))];

export function findWords(text: string, words: string[]): Match[] {
  const matches: Match[] = [];
  for (const { 0: run, 1: unspaced, index } of text.slice(0, INDEXED).matchAll(RUNS)) {
    const word = fold(run);
    if (words.includes(word)) {
      matches.push({ word, start: index, end: index + run.length });
    } else if (unspaced) {
      for (const part of words.filter((each) => run.includes(each))) {
        const start = index + run.indexOf(part);
        matches.push({ word: part, start, end: start + part.length });
      }
    }
  }
  return matches.sort((a, b) => a.start - b.start);
}

export interface Piece {
  text: string;
  isMatch: boolean;
}

/** The stretches of `text` that together show each word that it has. */
function stretchesOf(text: string, matches: Match[]): [number, number][] {
  const stretches: [number, number][] = [];
  const shown = new Set<string>();
  for (const { word, start, end } of matches) {
    if (shown.has(word)) continue;
    shown.add(word);
    const last = stretches.at(-1);
    if (last && start - BEFORE_MATCH <= last[1]) last[1] = end + AFTER_MATCH;
    else stretches.push([Math.max(0, start - BEFORE_MATCH), end + AFTER_MATCH]);
  }
  return stretches.length > 0 ? stretches : [[0, Math.min(text.length, 2 * AFTER_MATCH)]];
}

/** The parts of `text` around its matches, or its start if it has none. */
export function excerptOf(text: string, matches: Match[]): Piece[] {
  const pieces: Piece[] = [];
  const add = (part: string, isMatch = false): void => {
    pieces.push({ text: part.replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, ""), isMatch });
  };
  let at = 0;
  for (const [from, to] of stretchesOf(text, matches)) {
    if (from > at) add(at > 0 ? " … " : "…");
    at = from;
    for (const { start, end } of matches) {
      if (start < at || end > to) continue;
      add(text.slice(at, start));
      add(text.slice(start, end), true);
      at = end;
    }
    add(text.slice(at, to));
    at = to;
  }
  if (at < text.length) add("…");
  return pieces;
}
