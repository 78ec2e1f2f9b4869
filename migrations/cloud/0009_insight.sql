ALTER TABLE planner_decision_log ADD COLUMN source TEXT;
ALTER TABLE planner_decision_log ADD COLUMN skill_id TEXT;
ALTER TABLE planner_decision_log ADD COLUMN skill_version BIGINT;
ALTER TABLE planner_decision_log ADD COLUMN skill_step BIGINT;
ALTER TABLE planner_decision_log ADD COLUMN saw_screenshot BOOLEAN;

-- Each distinct list of tools, once. `body` is an encoded whytap.v1.StepTools with only its tools.
CREATE TABLE toolset (
    hash BYTEA PRIMARY KEY,
    body BYTEA NOT NULL
);

CREATE TABLE step_tools (
    task_id      TEXT    NOT NULL,
    step_index   INTEGER NOT NULL,
    toolset_hash BYTEA   NOT NULL,
    PRIMARY KEY (task_id, step_index)
);
CREATE INDEX step_tools_by_toolset ON step_tools (toolset_hash);

CREATE INDEX step_verdict_unmet ON step_verdict (task_id, step_index) WHERE outcome = 'not_met';

-- A task's totals, which each engine's triggers keep up, so that reading them costs the same for
-- any number of steps. The tokens are those of its decisions and misses.
ALTER TABLE task ADD COLUMN step_count BIGINT NOT NULL DEFAULT 0;
ALTER TABLE task ADD COLUMN timed_steps BIGINT NOT NULL DEFAULT 0;
ALTER TABLE task ADD COLUMN model_ms BIGINT NOT NULL DEFAULT 0;
ALTER TABLE task ADD COLUMN input_tokens BIGINT NOT NULL DEFAULT 0;
ALTER TABLE task ADD COLUMN output_tokens BIGINT NOT NULL DEFAULT 0;
ALTER TABLE task ADD COLUMN cached_input_tokens BIGINT NOT NULL DEFAULT 0;

UPDATE task SET (step_count, timed_steps, model_ms, input_tokens, output_tokens,
                 cached_input_tokens) = (
    SELECT count(*), count(nullif(d.latency_ms, 0)), coalesce(sum(d.latency_ms), 0),
           coalesce(sum(d.input_tokens), 0), coalesce(sum(d.output_tokens), 0),
           coalesce(sum(d.cached_input_tokens), 0)
    FROM planner_decision_log d WHERE d.task_id = task.task_id);

UPDATE task SET (input_tokens, output_tokens, cached_input_tokens) = (
    SELECT task.input_tokens + coalesce(sum(m.input_tokens), 0),
           task.output_tokens + coalesce(sum(m.output_tokens), 0),
           task.cached_input_tokens + coalesce(sum(m.cached_input_tokens), 0)
    FROM model_miss m WHERE m.task_id = task.task_id)
WHERE task_id IN (SELECT task_id FROM model_miss);
