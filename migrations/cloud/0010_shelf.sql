-- A host's own shelf is made by the migrations that have "shelf" in their names, so those may touch
-- no other table.

-- One row, which every writer locks. A stamp is a random number that changes whenever what a search
-- needs does: this one for any skill, and a skill's for that skill.
CREATE TABLE shelf (
    stamp BIGINT NOT NULL
);
INSERT INTO shelf VALUES (0);

-- The columns from `version` on are those of the current version. `number` grows with each new
-- skill, and `text` is what is embedded.
CREATE TABLE skill (
    skill_id          TEXT   PRIMARY KEY,
    number            BIGINT NOT NULL UNIQUE,
    stamp             BIGINT NOT NULL DEFAULT 0,
    state             TEXT   NOT NULL DEFAULT 'active',
    failures_in_a_row BIGINT NOT NULL DEFAULT 0,
    version           BIGINT NOT NULL DEFAULT 0,
    platform          TEXT   NOT NULL DEFAULT '',
    app               TEXT   NOT NULL DEFAULT '',
    wording           TEXT   NOT NULL DEFAULT '',
    goal_terms        TEXT   NOT NULL DEFAULT '',
    text_terms        TEXT   NOT NULL DEFAULT '',
    text              TEXT   NOT NULL DEFAULT ''
);
CREATE INDEX skill_stamps ON skill (skill_id, stamp);

-- `body` is an encoded whytap.v1.Skill without its record.
CREATE TABLE skill_version (
    skill_id       TEXT   NOT NULL,
    version        BIGINT NOT NULL,
    origin         TEXT   NOT NULL,
    author         TEXT   NOT NULL,
    task_id        TEXT,
    created_at     BIGINT NOT NULL,
    clean_replays  BIGINT NOT NULL DEFAULT 0,
    failed_replays BIGINT NOT NULL DEFAULT 0,
    last_failure   TEXT,
    body           BYTEA  NOT NULL,
    PRIMARY KEY (skill_id, version)
);

-- The replays that have been counted.
CREATE TABLE skill_replay (
    task_id  TEXT NOT NULL,
    skill_id TEXT NOT NULL,
    PRIMARY KEY (task_id, skill_id)
);
CREATE INDEX skill_replay_by_skill ON skill_replay (skill_id);

-- The embedding of a skill's text, as one signed byte for each dimension; empty if the model refuses
-- the text. Each model has its own, so replicas that differ during a change do not undo each other.
CREATE TABLE skill_vector (
    skill_id TEXT  NOT NULL,
    model    TEXT  NOT NULL,
    vector   BYTEA NOT NULL,
    PRIMARY KEY (skill_id, model)
);
