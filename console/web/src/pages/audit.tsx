import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Lock, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import type { AuditEvent } from "../../gen/whytap/v1/audit_service_pb";
import { audit } from "../api/cloud";
import { useIsOperator, usePages } from "../api/hooks";
import { useTitle } from "../ui/browser";
import { ChoiceFilter, TextFilter } from "../ui/controls";
import { skillLink, taskLink, useQuery } from "../ui/links";
import { Empty, MoreButton, Pending } from "../ui/states";
import { Snippet } from "../ui/text";
import { ProjectHead } from "./project-head";

const REFRESH_MS = 10_000;

/** An action that a newer service has added shows by its own name. */
const ACTIONS = new Map([
  ["task.submit", "Submitted a task"],
  ["task.cancel", "Cancelled a task"],
  ["task.delete", "Deleted a task"],
  ["task.ask_again", "Asked a step again"],
  ["task.approve", "Approved an action"],
  ["task.refuse", "Refused an action"],
  ["skill.put", "Stored a skill"],
  ["skill.enable", "Enabled a skill"],
  ["skill.disable", "Disabled a skill"],
  ["skill.set_aside", "Set a skill aside"],
  ["skill.delete", "Deleted a skill"],
  ["suite_run.delete", "Deleted a suite's run"],
  ["host.remove", "Removed a host"],
  ["token.create", "Created a token"],
  ["token.rotate", "Rotated a token"],
  ["token.revoke", "Revoked a token"],
  ["token.refuse", "Had a call refused"],
  ["budget.set", "Set the budget"],
  ["budget.remove", "Removed the budget"],
  ["queue.pause", "Paused the queue"],
  ["queue.resume", "Resumed the queue"],
  ["price.set", "Set a price"],
  ["price.remove", "Removed a price"],
]);

function linkToSubject({ action, subject }: AuditEvent): string | undefined {
  if (action.endsWith(".delete")) return undefined;
  if (action.startsWith("task.")) return taskLink(subject);
  return action.startsWith("skill.") ? skillLink(subject) : undefined;
}

function EventRow({ event }: { event: AuditEvent }): VNode {
  const date = event.at && timestampDate(event.at);
  const link = linkToSubject(event);
  const subject = <Snippet text={event.subject} limit={128} />;
  return (
    <li class="audit-row">
      <time dateTime={date?.toJSON()}>
        {date?.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}
      </time>
      <Snippet text={event.actor} limit={128} />
      <div>
        <b>{ACTIONS.get(event.action) ?? event.action}</b>{" "}
        <code>{link ? <a href={link}>{subject}</a> : subject}</code>
        {event.detail && (
          <small class="quiet">
            <Snippet text={event.detail} hasCode />
          </small>
        )}
      </div>
    </li>
  );
}

function AuditLog(): VNode {
  const [{ actor, action, subject }, change] = useQuery();
  const filters = { actor: actor?.trim(), action, subject: subject?.trim() };
  const pages = usePages(
    (pageToken, options) => audit.listAuditEvents({ ...filters, pageToken, pageSize: 50 }, options),
    [filters],
    REFRESH_MS,
  );
  const events = pages.value?.flatMap((page) => page.events);
  return (
    <>
      <search class="filters">
        <TextFilter
          isMain
          label="An id or a name, in full"
          value={subject}
          onChange={(subject) => change({ subject })}
        />
        <ChoiceFilter
          label="Action"
          value={action}
          choices={[["", "Any action"], ...ACTIONS]}
          onChange={(action) => change({ action })}
        />
        <TextFilter
          label="Who"
          value={actor}
          suggestions={[...new Set(events?.map((event) => event.actor))].sort()}
          onChange={(actor) => change({ actor })}
        />
      </search>
      {!events && <Pending {...pages} />}
      {events?.length === 0 && (
        <Empty title="No entry matches" Icon={SearchX}>
          A name or an id must be given exactly. <a href="/audit">See the whole log</a>.
        </Empty>
      )}
      {!!events?.length && (
        <ol class="rows">
          {events.map((event, i) => (
            <EventRow key={i} event={event} />
          ))}
        </ol>
      )}
      <MoreButton more={pages.more} />
    </>
  );
}

export function AuditPage(): VNode {
  useTitle("Audit log");
  return (
    <>
      <ProjectHead title="Audit log" />
      {useIsOperator() ? (
        <AuditLog />
      ) : (
        <Empty title="Only operators can read the audit log" Icon={Lock}>
          Sign in with an operator's token to see who did what.
        </Empty>
      )}
    </>
  );
}
