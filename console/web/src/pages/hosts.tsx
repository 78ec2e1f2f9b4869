import { Globe, Server, Smartphone, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Device, type Host, Platform, Transport } from "../../gen/whytap/v1/host_pb";
import { tasks } from "../api/cloud";
import { useIsOperator, usePages } from "../api/hooks";
import { listAllHosts } from "../api/hosts";
import { change, exists, useMutation } from "../api/mutation";
import { useTitle } from "../ui/browser";
import { Badge } from "../ui/controls";
import { ConfirmDialog } from "../ui/dialog";
import { PLATFORM_NAMES } from "../ui/format";
import { taskLink, withQuery } from "../ui/links";
import { Empty, MoreButton, NotForHosts, Pending } from "../ui/states";
import { Age, Prose, Snippet } from "../ui/text";

const REFRESH_MS = 5000;

const TRANSPORTS: Record<Transport, string> = {
  [Transport.UNSPECIFIED]: "",
  [Transport.CLOUD]: "cloud transport",
  [Transport.DIRECT]: "direct transport",
};

function DeviceState({ device }: { device: Device }): VNode {
  const taskId = device.nullableTaskId.value;
  if (taskId) return <a href={taskLink(taskId)}>Running a task</a>;
  return device.healthy ? <Badge tone="good">Ready</Badge> : <Badge tone="bad">Unhealthy</Badge>;
}

function DeviceRow({ device, isOnline }: { device: Device; isOnline: boolean }): VNode {
  const problem = device.nullableProblem.value;
  return (
    <li class="device">
      {device.platform === Platform.WEB ? <Globe /> : <Smartphone />}
      <div>
        <b>
          <Snippet text={device.name} limit={80} />
        </b>
        <p class="dotted">
          {PLATFORM_NAMES[device.platform] && <span>{PLATFORM_NAMES[device.platform]}</span>}
          {device.labels.map((label) => (
            <Snippet key={label} text={label} limit={40} />
          ))}
        </p>
        {problem && (
          <div class="unmet">
            <Prose text={problem} limit={300} hasCode />
          </div>
        )}
      </div>
      {isOnline && <DeviceState device={device} />}
    </li>
  );
}

interface HostProps {
  host: Host;
  reload: () => Promise<void>;
}

function RemoveDialog({
  host: { name },
  reload,
  onClose,
}: HostProps & { onClose: () => void }): VNode {
  const remove = async (signal: AbortSignal): Promise<void> => {
    await change(
      {
        call: (options) => exists(tasks.removeHost({ name }, options)),
        isDone: async (options) => (await listAllHosts(options)).every((it) => it.name !== name),
      },
      signal,
    );
    await reload();
  };
  return (
    <ConfirmDialog
      title={`Remove the host ${name}?`}
      action={["Remove", "Removing…"]}
      isDangerous
      mutation={useMutation()}
      job={remove}
      onClose={onClose}
    >
      <p>
        It leaves this list. Its tasks stay, and so does its token, so it comes back if it starts
        again. To keep it out, also run <code>cloud-service token revoke {name}</code>.
      </p>
    </ConfirmDialog>
  );
}

function HostCard({ host, reload }: HostProps): VNode {
  const mayRemove = useIsOperator() && !host.online;
  const [isAsking, setAsking] = useState(false);
  return (
    <section class="panel host" aria-label={host.name}>
      <header>
        <h2>
          <a href={withQuery("/", { host: host.name })}>{host.name}</a>
        </h2>
        {host.online ? <Badge tone="good">Online</Badge> : <Badge tone="warn">Offline</Badge>}
        <p class="dotted">
          {host.seenAt && (
            <span>
              Last seen <Age time={host.seenAt} />
            </span>
          )}
          {TRANSPORTS[host.transport] && <span>{TRANSPORTS[host.transport]}</span>}
          {host.version && <Snippet text={`version ${host.version}`} limit={40} />}
        </p>
      </header>
      <ul>
        {host.devices.map((device) => (
          <DeviceRow key={device.name} device={device} isOnline={host.online} />
        ))}
      </ul>
      {mayRemove && (
        <footer>
          <button type="button" class="button small" onClick={() => setAsking(true)}>
            <Trash2 /> Remove this host
          </button>
        </footer>
      )}
      {isAsking && <RemoveDialog host={host} reload={reload} onClose={() => setAsking(false)} />}
    </section>
  );
}

function Hosts(): VNode {
  const pages = usePages(
    (pageToken, options) => tasks.listHosts({ pageToken }, options),
    [],
    REFRESH_MS,
  );
  const hosts = pages.value?.flatMap((page) => page.hosts);
  if (!hosts) return <Pending {...pages} />;
  if (hosts.length === 0) {
    return (
      <Empty title="No host has offered a device" Icon={Server}>
        A host appears here once it runs <code>host-agent serve</code>. Until one does, submitted
        tasks stay queued.
      </Empty>
    );
  }
  return (
    <>
      <div class="panels">
        {hosts.map((host) => (
          <HostCard key={host.name} host={host} reload={pages.reload} />
        ))}
      </div>
      <MoreButton more={pages.more} />
    </>
  );
}

export function HostsPage(): VNode {
  useTitle("Hosts");
  return (
    <>
      <div class="page-head">
        <h1>Hosts</h1>
      </div>
      <NotForHosts what="the other hosts">
        <Hosts />
      </NotForHosts>
    </>
  );
}
