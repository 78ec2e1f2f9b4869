// The actions that hosts hold for a person.
import { ShieldCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Approval, ApprovalRequest } from "../../gen/whytap/v1/approval_pb";
import { listApprovals, readAgain } from "../api/approvals";
import type { ReadOptions } from "../api/cloud";
import { useRead } from "../api/hooks";
import { Fold } from "../task/decision-fields";
import { MarkedScreen, WithAlbum } from "../task/screenshot";
import { useTitle } from "../ui/browser";
import { Badge, Fact } from "../ui/controls";
import { formatExact } from "../ui/format";
import { taskLink, useQuery } from "../ui/links";
import { Empty, Pending } from "../ui/states";
import { Listing, Prose, Snippet } from "../ui/text";
import { Answer } from "./answer";

const REFRESH_MS = 3000;

const keyOf = ({ taskId, stepIndex }: Approval): string => `${stepIndex} ${taskId}`;

/**
 * A request that is over keeps its place, and a new one goes to the end. Otherwise another
 * request's Approve could move under a finger that is about to tap.
 */
async function update(
  shown: Approval[],
  taskId: string,
  options: ReadOptions,
): Promise<Approval[]> {
  const listed = (await listApprovals(taskId, options)).filter((it) => it.waiting);
  const news = new Map(listed.map((approval) => [keyOf(approval), approval]));
  const kept = await Promise.all(
    shown.map(async (old) => {
      const now = news.get(keyOf(old));
      if (now || !old.waiting) return now ?? old;
      return (await readAgain(old, options)) ?? { ...old, waiting: false };
    }),
  );
  for (const old of shown) news.delete(keyOf(old));
  return [...kept, ...news.values()];
}

const prose = (text?: string): VNode | undefined =>
  text ? <Prose text={text} limit={400} /> : undefined;

function HeldScreen({ request }: { request: ApprovalRequest }): VNode {
  const list = request.nullableScreen.value;
  const listing = list ? (
    <Listing title="Screen" text={list} />
  ) : (
    <p class="quiet">The host did not report this screen.</p>
  );
  return (
    <div class="approval-screen">
      <MarkedScreen
        taskId={request.taskId}
        index={request.stepIndex}
        target={request.target}
        alt="The screen, with the action's target marked"
        fallback={listing}
      />
    </div>
  );
}

function ApprovalCard(props: { approval: Approval; reload: () => Promise<void> }): VNode | null {
  const { taskId, stepIndex, goal, request } = props.approval;
  if (!request) return null;
  const list = request.nullableScreen.value;
  return (
    <article class="panel approval" aria-label={`Step ${stepIndex} of task ${taskId}`}>
      <header>
        <p class="dotted">
          <a href={taskLink(taskId, stepIndex)}>
            <Snippet text={goal || taskId} />
          </a>
          <span>step {stepIndex}</span>
          {request.nullablePage.value && <Snippet text={request.nullablePage.value} limit={60} />}
        </p>
        <h2>
          <Prose text={request.action} limit={400} />
        </h2>
        {request.irreversible && <Badge tone="bad">Marked as irreversible</Badge>}
      </header>
      <HeldScreen request={request} />
      <div class="approval-body">
        <dl class="reasons">
          <Fact name="Held because">{prose(request.reason)}</Fact>
          <Fact name="Stated purpose">{prose(request.nullablePurpose.value)}</Fact>
          <Fact name="Expected outcome">{prose(request.nullableExpectedOutcome.value)}</Fact>
        </dl>
        {list && (
          <Fold title="The screen as text">{() => <Listing title="Screen" text={list} />}</Fold>
        )}
        <Answer {...props} />
      </div>
    </article>
  );
}

function Approvals({ taskId }: { taskId: string }): VNode {
  const shown = useRef<Approval[]>([]);
  const loaded = useRead((options) => update(shown.current, taskId, options), [], REFRESH_MS);
  shown.current = loaded.value ?? shown.current;
  const count = shown.current.filter((approval) => approval.waiting).length;
  useTitle(count > 0 ? `(${count}) Approvals` : "Approvals");
  if (!loaded.value) return <Pending {...loaded} />;
  if (loaded.value.length === 0) {
    return (
      <Empty title="Nothing waits for approval" Icon={ShieldCheck}>
        A host that runs with <code>--confirm</code> holds the actions on that list, and they appear
        here.
      </Empty>
    );
  }
  return (
    <WithAlbum>
      <div class="approvals">
        <p class="count" role="status">
          {count === 0 ? "Nothing more waits" : `${formatExact(count)} waiting, oldest first`}
        </p>
        {loaded.value.map((approval) => (
          <ApprovalCard key={keyOf(approval)} approval={approval} reload={loaded.reload} />
        ))}
      </div>
    </WithAlbum>
  );
}

export function ApprovalsPage(): VNode {
  const [{ task = "" }] = useQuery();
  return (
    <>
      <div class="page-head">
        <h1>Approvals</h1>
      </div>
      {task && (
        <p class="lead">
          Only those of the task <Snippet text={task} limit={128} />.{" "}
          <a href="/approvals">See all</a>.
        </p>
      )}
      <Approvals key={task} taskId={task} />
    </>
  );
}
