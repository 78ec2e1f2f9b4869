// host-agent beside Midscene and a bare script. Each round runs every contender once.
import { withScope } from "../tests/e2e/support/scope.js";
import { prepareCost } from "./agent/cost.js";
import { prepareRace } from "./agent/race.js";
import { spread } from "./lib/figures.js";

const ROUNDS = Number(process.env.WHYTAP_BENCH_ROUNDS ?? 3);

await withScope(async (scope) => {
  const [race, cost] = await Promise.all([prepareRace(scope), prepareCost(scope)]);
  const contenders = {
    ...race,
    usual: () => cost({ steps: 30, kilobytes: 60, screenshots: "off" }),
    long: () => cost({ steps: 300, kilobytes: 60, screenshots: "off" }),
    large: () => cost({ steps: 30, kilobytes: 600, screenshots: "off" }),
    pictured: () => cost({ steps: 30, kilobytes: 60, screenshots: "on" }),
  };
  const rounds = [];
  for (let number = 0; number < ROUNDS; number++) {
    const round = {};
    const entries = Object.entries(contenders);
    for (const [name, run] of number % 2 ? entries.reverse() : entries) round[name] = await run();
    rounds.push(round);
  }

  const figure = (read) => spread(rounds.map(read));
  console.table({
    "A step, ms": figure((round) => round.agent.step),
    "  the floor's": figure((round) => round.floor.step),
    "  Midscene's, at its defaults": figure((round) => round.defaults.step),
    "  Midscene's, at its fastest": figure((round) => round.fastest.step),
    "  times the floor": figure((round) => round.agent.step / round.floor.step),
    "  times faster than the defaults": figure((round) => round.defaults.step / round.agent.step),
    "  times faster than the fastest": figure((round) => round.fastest.step / round.agent.step),
    "CPU for a step on 60 KB, ms": figure((round) => round.usual.cpu),
    "  with ten times the steps, times that": figure((round) => round.long.cpu / round.usual.cpu),
    "  for each KB of ten times the source": figure(
      (round) => round.large.cpu / 10 / round.usual.cpu,
    ),
    "Peak memory with screenshots, MB": figure((round) => round.pictured.memory),
    "  without": figure((round) => round.usual.memory),
    "Start-up, ms": figure((round) => round.usual.startUp),
    "  Midscene's": figure((round) => round.defaults.startUp),
    "  as a share of Midscene's": figure((round) => round.usual.startUp / round.defaults.startUp),
    "Request bytes at step 20": figure((round) => round.agent.bytes),
    "  Midscene's text": figure((round) => round.defaults.bytes),
    "  as a share of Midscene's text": figure((round) => round.agent.bytes / round.defaults.bytes),
    "  of that at its fastest": figure((round) => round.agent.bytes / round.fastest.bytes),
  });
});
