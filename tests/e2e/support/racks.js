// Hosts that serve scripted phones, and a CI job's way to them.
import { connect } from "./clients.js";
import { startHost } from "./fleet.js";
import { file, until } from "./programs.js";

/** The flags that give `suite` or `serve` these phones. */
export function deviceFlags(phones) {
  const devices = phones.map(({ url, capabilities, labels }, index) => ({
    name: `phone-${index + 1}`,
    appium: url,
    capabilities,
    labels,
  }));
  return ["--devices", file("rack.json", JSON.stringify({ devices })), "--settle-ms", "100"];
}

/** Starts a host for each list of phones. Gives a submitter's `env` and its `client`. */
export async function startRacks(scope, cloud, racks, { flags = [], env = {} } = {}) {
  await cloud.createToken("submitter", "ci");
  for (const [index, phones] of racks.entries()) {
    const name = `rack-${index + 1}`;
    await cloud.createToken("host", name);
    const own = { WHYTAP_CLOUD: cloud.address, WHYTAP_TOKEN: cloud.tokens[name], ...env };
    startHost(scope, [...deviceFlags(phones), ...flags], own);
  }
  const client = connect(scope, cloud, "ci");
  await until(async () => {
    const devices = (await client.call("tasks.ListHosts", {})).hosts.flatMap(
      (host) => host.devices,
    );
    return devices.filter((device) => device.healthy).length === racks.flat().length;
  }, "every device to be healthy");
  return { client, env: { WHYTAP_CLOUD: cloud.address, WHYTAP_TOKEN: cloud.tokens.ci } };
}
