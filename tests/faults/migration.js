// Kills `cloud-service migrate` while it upgrades a database that has records.
import { assertExit, cloudService, start } from "../e2e/support/programs.js";
import { killAtWrite } from "./machine.js";

export const MIGRATION_FAULT = "kill -9 in the middle of a migration";
const [OLD_RECORDS, KILLS] = [50, 3];

const versionOf = async (database) =>
  (await database.query("SELECT max(number) AS number FROM whytap_migration"))[0].number;

/** Once PostgreSQL has run a migration's statements, and before it is told to commit them. */
async function killOnPostgresql(database, env, random) {
  const running = start("cloud-service", ["migrate"], env);
  const moment = { pattern: /(CREATE|ALTER) TABLE/, onReply: true, patience: 10_000 };
  for (let passed = random.between(0, 2); passed > 0; passed--)
    await database.link.trap(moment, () => {});
  await database.link.trap(moment, (connection) => {
    connection.stall(200);
    running.child.kill("SIGKILL");
  });
  return running.ended;
}

const killOnSqlite = (_database, env, random) =>
  cloudService(["migrate"], { ...env, ...killAtWrite(random.between(1, 30)) });

/** Leaves the database migrated, and gives the number of kills that left it short of that. */
export async function migrateWithKills(database, seen, random) {
  const env = { WHYTAP_DATABASE: database.url };
  assertExit(await cloudService(["migrate", "--to", "1"], env), 0);
  const values = Array.from({ length: OLD_RECORDS }, (_, index) => {
    const decision = { task_id: "old", step_index: index, tool_name: "tap", arguments_json: "{}" };
    seen.acknowledged.push({ event: "decision", decision });
    return `('old', ${index}, 'tap', '{}')`;
  });
  await database.execute(
    `INSERT INTO planner_decision_log (task_id, step_index, tool_name, arguments_json)
     VALUES ${values}`,
  );

  const reached = [];
  const kill = database.link ? killOnPostgresql : killOnSqlite;
  while (reached.length < KILLS && (await kill(database, env, random)).signal)
    reached.push(await versionOf(database));
  assertExit(await cloudService(["migrate"], env), 0);
  const latest = await versionOf(database);
  return reached.filter((version) => version < latest).length;
}
