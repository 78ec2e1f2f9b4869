/* Makes the agent's parts from its settings. Each lives as long as `arena`, and fails with
 * INVALID_ARGUMENT if the settings do not allow it. */
#pragma once

#include "app/settings.h"
#include "fleet/bench.h"

/* Call this first: threads must start after it. */
Deadline parts_stop(Arena *arena);

const ScreenSecret *parts_secrets(Arena *arena, GError **error);
bool parts_device(DeviceSettings *device, Arena *arena, const AgentSettings *settings,
                  GError **error);

/* --app as text, or NULL. */
const char *parts_start_app(Arena *arena, const AgentSettings *settings);

/* --set, as an object of texts. */
json_t *parts_assignments(Arena *arena, const AgentSettings *settings, GError **error);

/* Everything of a task but its goal, its planner, its skills and its lease. */
bool parts_task(Task *task, Arena *arena, const AgentSettings *settings, GError **error);

/* Sets the task's planner if it can, and otherwise returns why it cannot. */
const char *parts_try_planner(Task *task, Arena *arena, const AgentSettings *settings);

/* Sets the station's journal, and its uplink and cloud if there is a cloud. */
bool parts_connect(Station *station, Arena *arena, const AgentSettings *settings, GError **error);

/* The RackDevices of --devices, or else the one device of `task`. */
GPtrArray *parts_rack(Arena *arena, const AgentSettings *settings, const Task *task,
                      GError **error);

/* A Bench for each of `devices`, whose station is `shared` but for what threads cannot share. */
GPtrArray *parts_benches(Arena *arena, const AgentSettings *settings, const Station *shared,
                         const GPtrArray *devices, GError **error);

/* The labels or tags that `flag` was given, with commas between. `list` may be NULL. */
GPtrArray *parts_names(Arena *arena, const char *flag, const char *list, GError **error);

Journal *parts_journal(Arena *arena, const AgentSettings *settings, GError **error);
Cloud *parts_cloud(Arena *arena, const AgentSettings *settings, GError **error);
Uplink *parts_uplink(Arena *arena, const AgentSettings *settings, bool takes_unfinished,
                     GError **error);
const Planner *parts_planner(Arena *arena, const AgentSettings *settings, GError **error);

const SkillClient *parts_skill_client(Arena *arena, const AgentSettings *settings, GError **error);

/* The skill store, unless --no-skills. A host's own that cannot be opened is only a warning. */
bool parts_skills(TaskSkills *skills, Arena *arena, const AgentSettings *settings, GError **error);

/* For a command's operand. */
bool parts_check_task_id(const char *task_id, GError **error);

/* Whether the host's decisions go to a cloud, and its skills with them. */
bool parts_shares_decisions(const AgentSettings *settings);

/* Whether the host calls the model itself. */
bool parts_is_direct(const AgentSettings *settings);

/* Prunes the journal if the settings ask for it. A fault is only a warning. */
void parts_prune(Journal *journal, const AgentSettings *settings);

/* Waits briefly for the outbox to empty, says so if it does not, and returns how many records are
 * left. `uplink` may be NULL. */
gint64 parts_deliver(Uplink *uplink, Journal *journal);
