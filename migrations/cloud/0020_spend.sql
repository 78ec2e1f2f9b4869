-- The model tokens of each day in UTC, counted in days since 1970. They stay when a task is deleted.
-- A total is spread over several shards, so that writers seldom wait for the same row.
CREATE TABLE spend (
    project             TEXT   NOT NULL,
    day                 BIGINT NOT NULL,
    submitter           TEXT   NOT NULL,
    model               TEXT   NOT NULL,
    shard               BIGINT NOT NULL,
    input_tokens        BIGINT NOT NULL,
    output_tokens       BIGINT NOT NULL,
    cached_input_tokens BIGINT NOT NULL,
    PRIMARY KEY (project, day, submitter, model, shard)
);

INSERT INTO spend
SELECT project, created_at / 86400000000,
       CASE WHEN claim_id IS NULL THEN host ELSE submitted_by END,
       substr(coalesce(model, ''), 1, 200), 0, sum(used.input_tokens),
       coalesce(sum(used.output_tokens), 0), coalesce(sum(used.cached_input_tokens), 0)
FROM (SELECT task_id, model, input_tokens, output_tokens, cached_input_tokens
      FROM planner_decision_log
      UNION ALL
      SELECT task_id, model, input_tokens, output_tokens, cached_input_tokens FROM model_miss) AS used
JOIN task USING (task_id)
WHERE used.input_tokens + used.output_tokens > 0
GROUP BY 1, 2, 3, 4;

-- Money is in millionths of the operator's currency. A price is for a million tokens.
CREATE TABLE model_price (
    model              TEXT   PRIMARY KEY,
    input_price        BIGINT NOT NULL,
    output_price       BIGINT NOT NULL,
    cached_input_price BIGINT NOT NULL
);

-- NULL is no limit.
CREATE TABLE project_budget (
    project      TEXT PRIMARY KEY,
    daily_tokens BIGINT,
    daily_cost   BIGINT
);
