// The model-written skills of data/skills.txt, and how well a service finds them.
import { readFileSync } from "node:fs";
import { connect } from "./clients.js";
import { startCloud } from "./cloud.js";

const PARAMETER = /\[(.*?)\]/g;

function readExample([, marked, reworded, opposite, steps], index) {
  const parameters = [];
  const wording = marked.replace(
    PARAMETER,
    (_, example) => `{{p${parameters.push({ name: `p${parameters.length + 1}`, example })}}}`,
  );
  const skill = {
    skill_id: `skill-${index}`,
    goal: marked.replace(PARAMETER, "$1"),
    wording,
    parameters,
    steps: steps.split("; ").map((step) => {
      const [purpose, expected_outcome] = step.split(" > ");
      return { tool_name: "tap", purpose, expected_outcome };
    }),
  };
  return { skill, reworded, opposite };
}

const text = readFileSync(new URL("../data/skills.txt", import.meta.url), "utf8");
export const EXAMPLES = [...text.matchAll(/^(\w.*) \| (.*) \| (.*)\n {2}(.*)/gm)].map(readExample);

/**
 * Puts the skills in a new service, with their purposes and expected outcomes unless `goalsOnly`.
 * Gives the shares of reworded goals that have their skill `first` and in the `top3`, and `search`.
 */
export async function measureRecall(scope, { env, goalsOnly = false }) {
  const { call } = connect(scope, await startCloud(scope, { env }));
  for (const { skill } of EXAMPLES) {
    const steps = goalsOnly ? [{ tool_name: "tap" }] : skill.steps;
    await call("skills.PutSkill", { skill: { ...skill, steps } });
  }
  const search = (query) => call("skills.SearchSkills", { query, limit: 3 });
  const places = [];
  for (const { skill, reworded } of EXAMPLES) {
    const { matches } = await search(reworded);
    places.push(matches.findIndex((match) => match.skill.skill_id === skill.skill_id));
  }
  const share = (counts) => places.filter(counts).length / places.length;
  return { first: share((place) => place === 0), top3: share((place) => place >= 0), search };
}
