// How the screen readers grow with ten times the input: a crowded page, and deeply nested groups.
import { join } from "node:path";
import { openSession, readerScript, startBrowser } from "../tests/e2e/support/browser.js";
import { serveFolder } from "../tests/e2e/support/http.js";
import { assertExit, BIN, file, launch, ROOT } from "../tests/e2e/support/programs.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { spread } from "./lib/figures.js";

const ROUNDS = Number(process.env.WHYTAP_BENCH_ROUNDS ?? 3);

/** Each group has a label of 1.6 KB, so that 1,850 of them are 3 MiB. */
function nestedGroups(count) {
  const open = (_, i) =>
    `<node text="Group ${i} ${"word ".repeat(326)}" focusable="true" bounds="[0,0][900,400]">`;
  const nodes = Array.from({ length: count }, open).join("") + "</node>".repeat(count);
  return `<hierarchy width="1080" height="1920">${nodes}</hierarchy>`;
}

/** Python reports the peak memory and the CPU time of a child that has ended, and Node does not. */
const MEASURE = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss / 1024, 1000 * (usage.ru_utime + usage.ru_stime))`;

async function readNested(count) {
  const command = [
    join(BIN, "host-agent"),
    "screen",
    "--source",
    file("source.xml", nestedGroups(count)),
  ];
  const { stdout } = assertExit(await launch("python3", ["-c", MEASURE, ...command]).ended, 0);
  const [memory, cpu] = stdout.split(" ").map(Number);
  return { memory, cpu };
}

await withScope(async (scope) => {
  const browser = await startBrowser(scope);
  const pages = await serveFolder(scope, join(ROOT, "tests/e2e/pages/reader"));
  const script = await readerScript(scope, browser);
  const { post, end } = await openSession(browser);
  const readCrowd = async (query) => {
    await post("/url", { url: `${pages}/crowd.html?${query}` });
    await post("/execute/sync", { script: "return document.body.offsetHeight", args: [] });
    const start = performance.now();
    await post("/execute/sync", { script, args: [] });
    return performance.now() - start;
  };

  const rounds = [];
  for (let number = 0; number < ROUNDS; number++) {
    rounds.push({
      apart: [await readCrowd("count=1000"), await readCrowd("count=10000")],
      overlapping: [await readCrowd("count=1000&overlap"), await readCrowd("count=10000&overlap")],
      nested: [await readNested(185), await readNested(1850)],
    });
  }
  await end();

  const growth = (read) => ({
    "A tenth": spread(rounds.map((round) => read(round)[0])),
    Whole: spread(rounds.map((round) => read(round)[1])),
    Times: spread(rounds.map((round) => read(round)[1] / read(round)[0])),
  });
  console.table({
    "10,000 buttons in view, ms": growth((round) => round.apart),
    "  overlapping, ms": growth((round) => round.overlapping),
    "1,850 nested groups in 3 MiB, CPU ms": growth((round) => round.nested.map(({ cpu }) => cpu)),
    "  peak memory, MB": growth((round) => round.nested.map(({ memory }) => memory)),
  });
});
