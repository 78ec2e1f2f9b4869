// node bench/load.js [CASE...] [SCALE...]: what one busy token does to the service, on PostgreSQL.
// By default, every case at its stated size and at ten times that.
import { loadavg } from "node:os";
import { startPostgres } from "../tests/e2e/support/cloud.js";
import { withScope } from "../tests/e2e/support/scope.js";
import { CASES } from "./load/cases.js";

const words = process.argv.slice(2);
const scales = words.map(Number).filter((scale) => scale > 0);
const names = words.filter((word) => !(Number(word) > 0));
if (names.some((name) => !CASES[name])) {
  console.error(`usage: node bench/load.js [${Object.keys(CASES).join("|")}]... [SCALE]...`);
  process.exit(2);
}

await withScope(async (outer) => {
  const newDatabase = await startPostgres(outer);
  for (const name of names.length ? names : Object.keys(CASES)) {
    for (const scale of scales.length ? scales : [1, 10]) {
      const figures = await withScope((scope) => CASES[name](scope, { newDatabase, scale }));
      console.log(`${name} at ${scale} times its size`);
      console.table({ ...figures, "load average": loadavg()[0].toFixed(1) });
    }
  }
});
