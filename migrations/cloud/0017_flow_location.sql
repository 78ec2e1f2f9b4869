-- Where in a flow a step was written.
ALTER TABLE planner_decision_log ADD COLUMN flow_file TEXT;
ALTER TABLE planner_decision_log ADD COLUMN flow_line BIGINT;
