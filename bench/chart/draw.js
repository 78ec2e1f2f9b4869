// node bench/chart/draw.js: draws docs/images/performance.svg from the rows of the table in
// docs/performance.md that stand beside a peer, so that the figures are written down only once.
import { readFileSync, writeFileSync } from "node:fs";

const DOCS = new URL("../../docs/", import.meta.url);
const [WIDTH, LEFT, LONGEST, ROW, TOP] = [830, 305, 340, 52, 14];

const amount = (figure) => Number.parseFloat(figure.replaceAll(",", ""));
const asText = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const rows = readFileSync(new URL("performance.md", DOCS), "utf8")
  .split("\n")
  .map((line) => line.split("|").map((cell) => cell.trim()))
  .map(([, measure, ours, beside]) => ({
    measure,
    ours,
    peer: /^((?:Phoenix|Midscene).*): (.*)/.exec(beside),
  }))
  .filter(({ peer }) => peer);

function draw({ measure, ours, peer: [, name, theirs] }, index) {
  const top = TOP + index * ROW;
  const most = Math.max(amount(ours), amount(theirs));
  const bar = (y, kind, who, figure) => {
    const length = Math.max(1, Math.round((LONGEST * amount(figure)) / most));
    return `<rect class="${kind}" x="${LEFT}" y="${y}" width="${length}" height="16"/>
<text x="${LEFT + length + 6}" y="${y + 13}">${asText(`${figure}, ${who}`)}</text>`;
  };
  const sense = ours.endsWith("/s") ? "more" : "less";
  return `<text class="measure" x="12" y="${top + 13}">${asText(measure)}</text>
<text x="12" y="${top + 31}">${sense} is better</text>
${bar(top, "ours", "Whytap", ours)}
${bar(top + 18, "theirs", name.split(",")[0], theirs)}`;
}

writeFileSync(
  new URL("images/performance.svg", DOCS),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${TOP + rows.length * ROW}">
<title>Whytap beside Phoenix and Midscene</title>
<style>
text { font: 13px system-ui, sans-serif; fill: #4b535d }
.measure { font-weight: 600; fill: #1f2328 }
.ours { fill: #0b62d6 }
.theirs { fill: #a9b1bb }
</style>
<rect width="100%" height="100%" rx="6" fill="#fff"/>
${rows.map(draw).join("\n")}
</svg>
`,
);
