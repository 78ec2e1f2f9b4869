ALTER TABLE step_tools ALTER task_id TYPE TEXT COLLATE "C";

-- Runs once for a whole batch of rows. Its argument says whether they are steps.
CREATE FUNCTION whytap_add_totals() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    per_step CONSTANT INTEGER := TG_ARGV[0];
    more RECORD;
BEGIN
    FOR more IN
        SELECT task_id, count(*) AS steps, count(nullif(latency_ms, 0)) AS timed,
               coalesce(sum(latency_ms), 0) AS ms, coalesce(sum(input_tokens), 0) AS input,
               coalesce(sum(output_tokens), 0) AS output,
               coalesce(sum(cached_input_tokens), 0) AS cached
        FROM added GROUP BY task_id
    LOOP
        UPDATE task SET step_count = step_count + per_step * more.steps,
            timed_steps = timed_steps + per_step * more.timed,
            model_ms = model_ms + per_step * more.ms,
            input_tokens = input_tokens + more.input,
            output_tokens = output_tokens + more.output,
            cached_input_tokens = cached_input_tokens + more.cached
        WHERE task_id = more.task_id;
    END LOOP;
    RETURN NULL;
END
$$;

CREATE TRIGGER decision_added AFTER INSERT ON planner_decision_log REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION whytap_add_totals(1);

CREATE TRIGGER model_miss_added AFTER INSERT ON model_miss REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION whytap_add_totals(0);
