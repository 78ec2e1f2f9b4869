// Skills are found by meaning, with a real embedding model and model-written skills and goals.
import assert from "node:assert/strict";
import test from "node:test";
import { startRealEmbeddings } from "./support/embeddings.js";
import { EXAMPLES, measureRecall } from "./support/recall.js";

const { top3, search } = await measureRecall(test, { env: await startRealEmbeddings(test) });
const sameWording = async (goal) =>
  (await search(goal)).matches.filter((match) => match.same_wording).map(({ skill }) => skill.goal);

test("among 100 skills, 90% of reworded goals have theirs in the top 3", (t) => {
  t.diagnostic(`top 3: ${top3}`);
  assert.equal(EXAMPLES.length, 100);
  assert.ok(top3 >= 0.9, `only ${top3}`);
});

test("each goal has its own skill's wording, and no opposite goal has any skill's", async () => {
  const wrong = [];
  for (const { skill, opposite } of EXAMPLES) {
    if ((await sameWording(skill.goal))[0] !== skill.goal) wrong.push(skill.goal);
    if ((await sameWording(opposite)).length > 0) wrong.push(opposite);
  }
  assert.deepEqual(wrong, []);
});
