/* Makes the agent's components from its settings. Each lives as long as `arena`, and fails with
 * INVALID_ARGUMENT if the settings do not allow it. */
#pragma once

#include "app/settings.h"
#include "runner/device_slot.h"
#include "suite/fleet_scheduler.h"

/* Added to the model's own timeout, for whatever waits on the model. */
enum { WIRING_MODEL_MARGIN_SECONDS = 30 };

/* wiring_device.c */

/* The deadline that a stop signal cancels. Call this before any thread starts. */
Deadline wiring_stop(Arena *arena);

const ScreenSecret *wiring_secrets(Arena *arena, GError **error);
bool wiring_device_settings(DeviceSettings *device, Arena *arena, const AgentSettings *settings,
                            GError **error);

/* A context with its stop signal, its defaults and its device's settings. It has no model, no
 * skills, no journal and no cloud yet. Call this before any thread starts. */
bool wiring_context(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                    GError **error);

/* wiring_records.c */

Journal *wiring_journal(Arena *arena, const AgentSettings *settings, GError **error);
Cloud *wiring_cloud(Arena *arena, const AgentSettings *settings, GError **error);
Uplink *wiring_uplink(Arena *arena, const AgentSettings *settings, bool takes_unfinished,
                      GError **error);

/* Gives the context its journal, and its uplink and cloud if there is a cloud. */
bool wiring_add_recorder(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                         GError **error);

/* wiring_approver.c */

/* Gives the context a way to ask about the actions that `spec` holds, and makes its device's
 * session outlast the wait. It must have its recorder. */
bool wiring_add_approver(DeviceContext *context, const TaskSpec *spec, Arena *arena,
                         const AgentSettings *settings, GError **error);

/* The same for each of a list of DeviceSlots, and its own defaults. */
bool wiring_add_approvers(const GPtrArray *slots, Arena *arena, const AgentSettings *settings,
                          GError **error);

/* wiring_fleet.c */

bool wiring_submitter(Submitter *submitter, Arena *arena, const AgentSettings *settings,
                      Deadline stop, GError **error);

/* For a list of CaseRuns. Gives `shared` a cloud and a journal. */
FleetScheduler *wiring_fleet_scheduler(Arena *arena, const AgentSettings *settings,
                                       DeviceContext *shared, const GPtrArray *runs,
                                       GError **error);

/* wiring_deciders.c */

const Planner *wiring_planner(Arena *arena, const AgentSettings *settings, GError **error);
const SkillClient *wiring_skill_client(Arena *arena, const AgentSettings *settings, GError **error);

bool wiring_add_model(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                      GError **error);

/* The same for a command that can do without. Returns why there is no model, or NULL. */
const char *wiring_add_optional_model(DeviceContext *context, Arena *arena,
                                      const AgentSettings *settings);

/* Does nothing with --no-skills. If a host's own skills cannot be opened, that is only a warning.
 */
bool wiring_add_skills(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                       GError **error);

/* wiring_slots.c */

/* The DeviceConfigs of --devices, or else the one device of `context`. */
GPtrArray *wiring_device_list(Arena *arena, const AgentSettings *settings,
                              const DeviceContext *context, GError **error);

/* A DeviceSlot for each of `devices`. Its context is `shared`, but for what threads cannot share.
 */
GPtrArray *wiring_slots(Arena *arena, const AgentSettings *settings, const DeviceContext *shared,
                        const GPtrArray *devices, GError **error);
