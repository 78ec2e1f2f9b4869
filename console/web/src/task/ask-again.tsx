import { Equal, Split } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AskAgainResponse } from "../../gen/whytap/v1/insight_service_pb";
import type { StepResult } from "../../gen/whytap/v1/step_pb";
import { insights } from "../api/cloud";
import { useCaller } from "../api/hooks";
import { useMutation } from "../api/mutation";
import { actionOf, isSameAction, neighbourOf } from "../compare/action";
import { Badge, SubmitButton } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { Problem } from "../ui/states";
import { type Choice, Cost, Fold, Miss, Reasons, Thinking, Words } from "./decision-fields";
import { describeCall, elementOf, nameBeside, parseArguments, type Step } from "./step";

function Answer(props: { choice: Choice; prompt: string; result?: StepResult }): VNode {
  const { choice, prompt, result } = props;
  const args = parseArguments(choice.argumentsJson);
  const element = elementOf(args, prompt, result);
  const beside = neighbourOf(actionOf(choice.toolName, choice.argumentsJson, prompt));
  return (
    <>
      <p class="answer-words">
        <Words
          phrase={describeCall(choice.toolName, args, element && nameBeside(element, beside))}
        />
      </p>
      <Reasons choice={choice} />
      <Thinking choice={choice} />
      <Cost of={choice} />
    </>
  );
}

/** An answer, with the prompt whose elements it names. */
interface Asked {
  response: AskAgainResponse;
  prompt: string;
}

function NewAnswer({ step, asked }: { step: Step; asked: Asked }): VNode | null {
  const { plan, toolsInferred } = asked.response;
  if (!plan) return null;
  const { toolName, argumentsJson, userPrompt } = step.decision;
  const isSame = isSameAction(
    actionOf(plan.toolName, plan.argumentsJson, asked.prompt),
    actionOf(toolName, argumentsJson, userPrompt),
  );
  return (
    <>
      <h3>
        Now
        {plan.toolName && (
          <Badge tone={isSame ? "plain" : "warn"} Icon={isSame ? Equal : Split}>
            {isSame ? "Same action" : "Different action"}
          </Badge>
        )}
      </h3>
      {plan.toolName && <Answer choice={plan} prompt={asked.prompt} />}
      <Problem>{plan.nullableFailure.value ?? ""}</Problem>
      {plan.misses.map((miss, i) => (
        <Miss key={i} miss={{ ...miss, stepIndex: step.index, attempt: i + 1 }} />
      ))}
      {toolsInferred && (
        <p class="quiet">
          The host did not report its tools, so the model was offered those that this task called.
        </p>
      )}
    </>
  );
}

export function AskAgain({ step, onClose }: { step: Step; onClose: () => void }): VNode {
  const { decision } = step;
  const { models } = useCaller();
  const stored = decision.nullableModel.value ?? "";
  const [model, setModel] = useState(models.includes(stored) ? stored : (models[0] ?? ""));
  const [system, setSystem] = useState(decision.systemPrompt);
  const [user, setUser] = useState(decision.userPrompt);
  const [asked, setAsked] = useState<Asked>();
  const mutation = useMutation();
  const hasEdits = system !== decision.systemPrompt || user !== decision.userPrompt;

  const answers = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (asked) answers.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [asked]);

  const ask = (event: Event): void => {
    event.preventDefault();
    mutation.run(async (signal) => {
      setAsked(undefined);
      const request = {
        taskId: decision.taskId,
        stepIndex: step.index,
        model,
        nullableSystemPrompt:
          system === decision.systemPrompt
            ? undefined
            : ({ case: "systemPrompt", value: system } as const),
        nullableUserPrompt:
          user === decision.userPrompt ? undefined : ({ case: "userPrompt", value: user } as const),
      };
      setAsked({
        response: await insights.askAgain(request, { signal }),
        prompt: user,
      });
    });
  };
  const undo = (): void => {
    setSystem(decision.systemPrompt);
    setUser(decision.userPrompt);
  };

  return (
    <Dialog title={`Ask again at step ${step.index}`} isWide hasEdits={hasEdits} onClose={onClose}>
      <form class="form" onSubmit={ask}>
        <p class="quiet">
          Sends this prompt to a model, as it is or edited. No device is touched, and nothing is
          stored.
        </p>
        <label>
          User prompt
          <textarea
            class="code"
            rows={9}
            value={user}
            onInput={(e) => setUser(e.currentTarget.value)}
          />
        </label>
        <Fold title="System prompt">
          <textarea
            class="code"
            rows={9}
            aria-label="System prompt"
            value={system}
            onInput={(e) => setSystem(e.currentTarget.value)}
          />
        </Fold>
        {models.length === 0 ? (
          <Problem>
            cloud-service has no model to ask; start it with `ANTHROPIC_API_KEY` or `OPENAI_API_KEY`
          </Problem>
        ) : (
          <div class="form-actions">
            {hasEdits && (
              <button type="button" class="link-button" onClick={undo}>
                Undo the edits
              </button>
            )}
            <select
              aria-label="Model"
              value={model}
              onChange={(e) => setModel(e.currentTarget.value)}
            >
              {models.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <SubmitButton busyText="Asking…" mutation={mutation}>
              Ask
            </SubmitButton>
          </div>
        )}
        <Problem>{mutation.problem}</Problem>
      </form>
      <div ref={answers} class="answers">
        <section aria-label="The stored decision">
          <h3>Then</h3>
          <Answer choice={decision} prompt={decision.userPrompt} result={step.result} />
        </section>
        <section aria-label="The new decision" aria-live="polite" class={asked ? "" : "awaited"}>
          {asked ? (
            <NewAnswer step={step} asked={asked} />
          ) : (
            <p class="quiet">
              {mutation.busy ? "Waiting for the model…" : "The new answer goes here."}
            </p>
          )}
        </section>
      </div>
    </Dialog>
  );
}
