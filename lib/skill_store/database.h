/* The SQL that the skill store's methods share. Private to this folder.
 *
 * A stamp is a random number that changes whenever a search's input does. Each skill has one, and
 * the one-row table `shelf` has one for all skills. Writers also lock that row.
 *
 * Two projects may each have a skill of one id, so the tables' column skill_id holds a key: the id
 * in the default project, and "PROJECT/ID" in any other. */
#pragma once

#include "skill/skill.h"
#include "skill_store/skill_store.h"

const char *skill_db_project(const SkillStoreCall *call);

/* `skill_id` must have passed event_check_id, so that it has no slash. */
const char *skill_db_key(const SkillStoreCall *call, const char *skill_id);
const char *skill_db_id_in_key(const char *key);

/* The columns that skill_db_parse_record takes, and where they come from. */
#define SKILL_DB_RECORD_COLUMNS                                                                    \
    "v.version, origin, author, task_id, created_at, clean_replays, failed_replays, last_failure," \
    " state"
#define SKILL_DB_FROM_VERSIONS " FROM skill JOIN skill_version v USING (skill_id)"
enum { SKILL_DB_RECORD_WIDTH = 9 };

Pb__SkillRecord *skill_db_parse_record(Arena *arena, const SqlValue *row);

/* From the record's columns, followed by the body. */
Skill *skill_db_parse_skill(Arena *arena, const SqlValue *row, GError **error);

/* A skill with its record. Version 0 is the current one. Fails with NOT_FOUND. */
Skill *skill_db_read(Sql *sql, Arena *arena, const char *key, guint32 version, GError **error);

/* Runs `body` in a transaction that holds the writers' lock. */
bool skill_db_write(SqlPool *pool, bool (*body)(Sql *sql, void *context, GError **error),
                    void *context, GError **error);

/* Within skill_db_write: tells every catalog that the skill has changed, or is gone. */
bool skill_db_stamp(Sql *sql, const char *key, GError **error);

/* The stamp for all skills. */
bool skill_db_read_stamp(gint64 *stamp, SqlPool *pool, GError **error);
