import { Ban, CircleCheck, ShieldCheck, ShieldQuestion, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { type SkillRecord, SkillState } from "../../gen/whytap/v1/skill_pb";
import { counted, formatNumber } from "../ui/format";
import { type Look, LookBadge } from "../ui/status";

const STATES = new Map<SkillState | undefined, Look>([
  [SkillState.ACTIVE, ["Active", "good", CircleCheck]],
  [SkillState.DISABLED, ["Disabled", "plain", Ban]],
  [SkillState.SET_ASIDE, ["Set aside", "warn", TriangleAlert]],
]);

export function StateBadge({ record }: { record?: SkillRecord }): VNode {
  return <LookBadge look={STATES.get(record?.state)} />;
}

export function TrustBadge({ record }: { record?: SkillRecord }): VNode {
  return record?.trusted ? (
    <LookBadge look={["Trusted", "busy", ShieldCheck]} title="It has had a clean replay" />
  ) : (
    <LookBadge
      look={["Unproven", "plain", ShieldQuestion]}
      title="It has had no clean replay yet"
    />
  );
}

export function describeReplays(record?: SkillRecord): string {
  const { cleanReplays = 0, failedReplays = 0 } = record ?? {};
  if (cleanReplays + failedReplays === 0) return "Never replayed";
  const failed = failedReplays > 0 ? `, ${formatNumber(failedReplays)} failed` : "";
  return `${counted(cleanReplays, "clean replay")}${failed}`;
}
