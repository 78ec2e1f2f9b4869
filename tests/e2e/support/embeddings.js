// Embedding endpoints: the real model, and a scripted one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { serve } from "./http.js";
import { awaitOutput, folder, launch, ROOT } from "./programs.js";

/** Runs scripts/local-embeddings, and gives the variables that point a program at it. */
export async function startRealEmbeddings(scope) {
  const dir = folder();
  const running = launch(join(ROOT, "scripts/local-embeddings"), [dir]);
  scope.after(() => running.child.kill() && running.ended);
  await awaitOutput(running, "stderr", /is ready/);
  const { base_url, model } = JSON.parse(readFileSync(join(dir, "embeddings.json")));
  return { AI_EMBEDDING_BASE_URL: base_url, AI_EMBEDDING_MODEL: model };
}

const SYNONYMS = { night: "dark", look: "theme", buy: "order", supper: "pizza" };

/** Counts words, and knows a few synonyms. Each model's vectors are unlike any other's. */
function scriptedVector(model, text, size) {
  const vector = Array(size).fill(0.01);
  for (const word of text.toLowerCase().match(/\w+/g) ?? [])
    vector[crc32(`${model} ${SYNONYMS[word] ?? word}`) % size]++;
  return vector;
}

/**
 * A scripted endpoint. While `override(request)` is set and gives a reply, that is the answer.
 * `requests` has each request.
 */
export async function startScriptedEmbeddings(scope, size = 384) {
  const endpoint = { requests: [] };
  const url = await serve(scope, async (request) => {
    endpoint.requests.push(request);
    const { model, input } = request.body;
    const data = input.map((text, index) => ({
      index,
      embedding: scriptedVector(model, text, size),
    }));
    return (await endpoint.override?.(request)) || { json: { data: data.reverse() } };
  });
  endpoint.env = {
    AI_EMBEDDING_BASE_URL: `${url}/v1`,
    AI_EMBEDDING_MODEL: "scripted",
    AI_EMBEDDING_API_KEY: "scripted-embedding-key",
  };
  return endpoint;
}
