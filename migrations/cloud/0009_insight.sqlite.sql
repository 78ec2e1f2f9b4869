CREATE TRIGGER decision_added AFTER INSERT ON planner_decision_log BEGIN
    UPDATE task SET step_count = step_count + 1,
        timed_steps = timed_steps + (coalesce(new.latency_ms, 0) > 0),
        model_ms = model_ms + coalesce(new.latency_ms, 0),
        input_tokens = input_tokens + coalesce(new.input_tokens, 0),
        output_tokens = output_tokens + coalesce(new.output_tokens, 0),
        cached_input_tokens = cached_input_tokens + coalesce(new.cached_input_tokens, 0)
    WHERE task_id = new.task_id;
END;

CREATE TRIGGER model_miss_added AFTER INSERT ON model_miss BEGIN
    UPDATE task SET input_tokens = input_tokens + coalesce(new.input_tokens, 0),
        output_tokens = output_tokens + coalesce(new.output_tokens, 0),
        cached_input_tokens = cached_input_tokens + coalesce(new.cached_input_tokens, 0)
    WHERE task_id = new.task_id;
END;
