// The answer to a request for approval: giving it, and what it was.
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Check, CircleCheck, CircleX, Clock, Undo2, X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Approval, Ruling } from "../../gen/whytap/v1/approval_pb";
import { readAgain } from "../api/approvals";
import { tasks } from "../api/cloud";
import { useIsOperator } from "../api/hooks";
import { change, type Mutation, useMutation } from "../api/mutation";
import { ChangeButton } from "../ui/controls";
import { Problem } from "../ui/states";
import type { Look } from "../ui/status";
import { Prose, Snippet } from "../ui/text";

const RULINGS = new Map<Ruling | undefined, Look>([
  [Ruling.APPROVED, ["Approved", "good", CircleCheck]],
  [Ruling.REFUSED, ["Refused", "bad", CircleX]],
  [Ruling.TIMED_OUT, ["Nobody answered in time", "warn", Clock]],
  [Ruling.WITHDRAWN, ["The host withdrew its request", "plain", Undo2]],
]);
const UNANSWERED: Look = ["It no longer waits for an answer", "plain", Clock];

export function RulingNotice({ approval: { answer } }: { approval: Approval }): VNode {
  const [words, tone, Icon] = RULINGS.get(answer?.ruling) ?? UNANSWERED;
  const [by, note] = [answer?.nullableAnsweredBy.value, answer?.nullableNote.value];
  return (
    <div class={`notice ${tone} ruling`}>
      <Icon />
      <div>
        <b>
          {words}
          {by && (
            <>
              {" "}
              by <Snippet text={by} limit={128} />
            </>
          )}
          .
        </b>{" "}
        {answer?.ruling !== Ruling.APPROVED && "The action was not done."}
        {note && <Prose text={note} limit={300} hasCode />}
      </div>
    </div>
  );
}

function Deadline({ approval: { expiresAt } }: { approval: Approval }): VNode | null {
  if (!expiresAt) return null;
  const date = timestampDate(expiresAt);
  const isToday = date.toDateString() === new Date().toDateString();
  const dateStyle = isToday ? undefined : "medium";
  return (
    <small class="quiet">
      With no answer by {date.toLocaleString(undefined, { dateStyle, timeStyle: "short" })}, it is
      not done.
    </small>
  );
}

interface AnswerProps {
  approval: Approval;
  reload: () => Promise<void>;
}

/** The two buttons while it waits, and the ruling after that. */
export function Answer({ approval, reload }: AnswerProps): VNode {
  const { taskId, stepIndex, waiting } = approval;
  const isOperator = useIsOperator();
  const mutation = useMutation();
  const [note, setNote] = useState("");
  const [isApproving, setApproving] = useState(false);
  const answer =
    (approve: boolean) =>
    async (signal: AbortSignal): Promise<void> => {
      setApproving(approve);
      const request = { taskId, stepIndex, approve, note: note.trim() };
      try {
        await change(
          {
            call: (options) => tasks.answerApproval(request, options),
            isDone: async (options) => !(await readAgain(approval, options))?.waiting,
          },
          signal,
        );
      } finally {
        await reload();
      }
    };
  const mutationOf = (approve: boolean): Mutation => ({
    ...mutation,
    busy: mutation.busy && isApproving === approve,
  });
  return (
    <div class="form answer">
      <div role="status">{!waiting && <RulingNotice approval={approval} />}</div>
      <Problem>{mutation.problem}</Problem>
      {waiting && !isOperator && <p class="quiet">Only an operator can answer.</p>}
      {waiting && isOperator && (
        <>
          <label>
            <span>
              Note <small>optional; with a refusal, the model reads it</small>
            </span>
            <input
              dir="auto"
              value={note}
              onInput={(event) => setNote(event.currentTarget.value)}
            />
          </label>
          <div class="answer-buttons">
            <ChangeButton busyText="Refusing…" mutation={mutationOf(false)} job={answer(false)}>
              <X /> Refuse
            </ChangeButton>
            <ChangeButton
              look="primary"
              busyText="Approving…"
              mutation={mutationOf(true)}
              job={answer(true)}
            >
              <Check /> Approve
            </ChangeButton>
          </div>
        </>
      )}
      {waiting && <Deadline approval={approval} />}
    </div>
  );
}
