-- For searches whose filter few decisions pass. The expressions are those of `filters` in
-- cloud-service/store/search.c. A text is cut, because it can be longer than an index entry.
CREATE INDEX decision_by_tool ON planner_decision_log (substr(tool_name, 1, 100));
CREATE INDEX decision_by_page ON planner_decision_log (substr(page, 1, 100));
CREATE INDEX verdict_by_outcome ON step_verdict (outcome);
