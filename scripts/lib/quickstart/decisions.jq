# A ListDecisionsResponse for people to read, without the long texts: prompts and thinking.
def line($name; $text):
  $text // empty | select(. != "")
  # A model wrote these texts, so they must not be able to steer the terminal.
  | "  \($name + " " * (10 - ($name | length)))\(gsub("[[:cntrl:]]+"; " "))";

def decider:
  if .source == "SOURCE_SKILL" then "a skill, with no model"
  else "\(.model // "an unnamed model") in \((.latencyMs // 0) / 100 | round / 10) s"
  end;

def outcome: if .success then "done" else "failed: \(.error // "no reason given")" end;

(.results // []) as $results
| .decisions[]
| .stepIndex as $step
| "Step \($step), by \(decider)",
  line("page"; .page),
  line("rationale"; .rationale),
  line("action"; "\(.toolName) \(.argumentsJson // "")"),
  line("purpose"; .purpose),
  line("expected"; .expectedOutcome),
  line("result"; $results[] | select(.stepIndex == $step) | outcome),
  ""
