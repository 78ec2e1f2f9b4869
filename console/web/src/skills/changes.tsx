// What a version changed, and the way back.
import { Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import type { Skill } from "../../gen/whytap/v1/skill_pb";
import { skills } from "../api/cloud";
import { useRead } from "../api/hooks";
import { change, useMutation } from "../api/mutation";
import { Diff } from "../task/diff";
import { ConfirmDialog } from "../ui/dialog";
import { skillLink } from "../ui/links";
import { Pending } from "../ui/states";
import { outlineOf } from "./describe";

interface RevertProps {
  /** The version to go back to. */
  to: Skill;
  newestVersion: number;
  reload: () => Promise<void>;
}

/** As `host-agent skill revert` does, it stores the old version again. */
function RevertDialog(props: RevertProps & { onClose: () => void }): VNode {
  const { to, reload, onClose } = props;
  const { skillId } = to;
  const { route } = useLocation();
  const [newestVersion] = useState(props.newestVersion);
  const revert = async (signal: AbortSignal): Promise<void> => {
    await change(
      {
        call: (options) => skills.putSkill({ skill: { ...to, record: undefined } }, options),
        isDone: async (options) => {
          const now = await skills.getSkill({ skillId }, options);
          return (
            now.currentVersion > newestVersion && outlineOf(now.skill as Skill) === outlineOf(to)
          );
        },
      },
      signal,
    );
    if (signal.aborted) return;
    route(skillLink(skillId));
    await reload();
  };
  return (
    <ConfirmDialog
      title={`Go back to version ${to.record?.version}?`}
      action={["Go back", "Going back…"]}
      mutation={useMutation()}
      job={revert}
      onClose={onClose}
    >
      <p>
        Its steps are stored again as the newest version, which hosts use from their next task. No
        version is erased. A skill that is set aside becomes active, and one that is disabled stays
        so.
      </p>
    </ConfirmDialog>
  );
}

export function RevertButton(props: RevertProps): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button type="button" class="button small" onClick={() => setAsking(true)}>
        <Undo2 /> Go back to version {props.to.record?.version}
      </button>
      {isAsking && <RevertDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

interface ChangesProps {
  skill: Skill;
  /** The version to compare it with. */
  version: number;
  /** Gives the way back to that version, if there is one. */
  wayBack: (earlier: Skill) => VNode | false;
}

export function VersionChanges({ skill, version, wayBack }: ChangesProps): VNode {
  const { skillId } = skill;
  const loaded = useRead((options) => skills.getSkill({ skillId, version }, options), [version]);
  const earlier = loaded.value?.skill;
  if (earlier?.record?.version !== version) return <Pending {...loaded} />;
  return (
    <section class="version-changes" aria-labelledby="changes">
      <div class="section-head">
        <h2 id="changes">What changed from version {version}</h2>
        {wayBack(earlier)}
      </div>
      <Diff title="Actions and checks" before={outlineOf(earlier)} after={outlineOf(skill)} />
    </section>
  );
}
