-- This also runs on a host's skills.db, so it may touch only the skill tables.
--
-- Two projects may each have a skill of one id. So outside 'default', the column skill_id of every
-- skill table holds 'PROJECT/ID'. No id has a slash.
ALTER TABLE skill ADD COLUMN project TEXT NOT NULL DEFAULT 'default';
CREATE INDEX skill_by_project ON skill (project, number);
