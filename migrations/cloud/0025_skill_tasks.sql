-- This also runs on a host's skills.db, so it may touch only the skill tables.
--
-- How each replay went. All three are NULL for one that version 0.1.0 counted.
ALTER TABLE skill_replay ADD COLUMN version BIGINT;
ALTER TABLE skill_replay ADD COLUMN failure TEXT;
ALTER TABLE skill_replay ADD COLUMN recorded_at BIGINT;

DROP INDEX skill_replay_by_skill;
CREATE INDEX skill_replay_by_skill ON skill_replay (skill_id, recorded_at);
CREATE INDEX skill_replay_failed ON skill_replay (skill_id, recorded_at) WHERE failure IS NOT NULL;
CREATE INDEX skill_version_by_task ON skill_version (task_id);
