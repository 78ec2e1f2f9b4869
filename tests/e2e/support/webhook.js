// A receiver for the service's webhook.
import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { serve } from "./http.js";
import { until } from "./programs.js";

const KEY = randomBytes(32);
const SECRET = `whsec_${KEY.toString("base64")}`;

/** Refuses each event once, and keeps those whose signature is right. */
export async function startReceiver(t) {
  const [refused, events] = [new Set(), []];
  const url = await serve(t, ({ headers, raw, body }) => {
    const id = headers["webhook-id"];
    const mac = createHmac("sha256", KEY).update(`${id}.${headers["webhook-timestamp"]}.${raw}`);
    assert.equal(headers["webhook-signature"], `v1,${mac.digest("base64")}`);
    if (!refused.has(id) && refused.add(id)) return { status: 503, json: {} };
    events.push(body);
    return { json: {} };
  });
  const about = (type, id) =>
    events.filter((each) => each.type === type && (each.data.task_id ?? each.data.run_id) === id);
  const dataOf = async (type, id) =>
    (await until(() => about(type, id)[0], `${type} of ${id}`)).data;
  return { events, about, dataOf, env: { WHYTAP_WEBHOOK: url, WHYTAP_WEBHOOK_SECRET: SECRET } };
}
