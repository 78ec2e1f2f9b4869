// How well skills are found, with a real embedding model, and how fast, with a scripted one.
import { connect } from "../tests/e2e/support/clients.js";
import { sqliteDatabase, startCloud, startPostgres } from "../tests/e2e/support/cloud.js";
import { startRealEmbeddings, startScriptedEmbeddings } from "../tests/e2e/support/embeddings.js";
import { EXAMPLES, measureRecall } from "../tests/e2e/support/recall.js";
import { withScope } from "../tests/e2e/support/scope.js";

const [SKILLS, ROUNDS, WRITERS] = [10_000, 100, 8];

await withScope(async (scope) => {
  const env = await startRealEmbeddings(scope);
  const setups = {
    "Meaning and words, whole text": { env },
    "Meaning and words, goal alone": { env, goalsOnly: true },
    "Words alone, whole text": {},
    "Words alone, goal alone": { goalsOnly: true },
  };
  const table = {};
  for (const [name, setup] of Object.entries(setups)) {
    const { first, top3 } = await measureRecall(scope, setup);
    table[name] = { First: first, "In the top 3": top3 };
  }
  console.table(table);
});

function numbered(number) {
  const { skill } = EXAMPLES[number % EXAMPLES.length];
  const [goal, wording] = [skill.goal, skill.wording].map((text) => `${text} in app ${number}`);
  return { ...skill, skill_id: `skill-${number}`, goal, wording };
}

async function fill(scope, database, env) {
  const cloud = await startCloud(scope, { database, env });
  const { call } = connect(scope, cloud);
  let count = 0;
  const put = () => call("skills.PutSkill", { skill: numbered(count++) });
  const write = async () => {
    while (count < SKILLS) await put();
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
  return { cloud, call, put };
}

// Each time is the client's, so it includes the RPC and the call to the scripted endpoint. No filter
// is given, so every skill is ranked.
await withScope(async (scope) => {
  const { env } = await startScriptedEmbeddings(scope);
  const newPostgres = await startPostgres(scope);
  const engines = {
    SQLite: await fill(scope, sqliteDatabase(), env),
    PostgreSQL: await fill(scope, await newPostgres(), env),
  };
  const times = {};
  const time = async (name, call, query) => {
    const start = performance.now();
    const { words_only } = await call("skills.SearchSkills", { query });
    times[name] = [...(times[name] ?? []), performance.now() - start];
    if (words_only) throw new Error(words_only);
  };
  for (const { call } of Object.values(engines)) await call("skills.SearchSkills", { query: "a" });
  for (let round = 0; round < ROUNDS; round++) {
    const { reworded } = EXAMPLES[round % EXAMPLES.length];
    for (const [engine, { cloud, call, put }] of Object.entries(engines)) {
      await time(`${engine}, a reworded goal`, call, reworded);
      await time(`${engine}, the same wording`, call, numbered(round * 97).goal);
      await put();
      await time(`${engine}, just after a put`, call, reworded);
      if (round % 10 > 0) continue;
      await withScope(async (brief) => {
        const fresh = connect(brief, await cloud.replicate(brief)).call;
        await fresh("insight.GetCaller", {});
        await time(`${engine}, a new process's first`, fresh, reworded);
      });
    }
  }
  const at = (sorted, share) => `${sorted[Math.floor(share * (sorted.length - 1))].toFixed(1)} ms`;
  const rows = Object.entries(times).map(([name, list]) => {
    list.sort((a, b) => a - b);
    return [name, { Median: at(list, 0.5), "95th percentile": at(list, 0.95) }];
  });
  console.log(`Search over ${SKILLS} skills`);
  console.table(Object.fromEntries(rows.sort()));
});
