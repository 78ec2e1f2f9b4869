/* What an MCP client works at: one device, which stays open from call to call, and the task that it
 * is doing by hand. Private to this folder. */
#pragma once

#include "task/manual.h"

typedef struct {
    Station station;       /* its task's lent device is NULL until one is needed */
    const char *no_model;  /* why the station has no planner, or NULL */
    const char *client;    /* its name */
    Manual *manual;        /* NULL between tasks */
    bool has_shown_screen; /* the client knows the elements' numbers */
    int picture_width;     /* of the picture that it was last shown, or 0 */
} Desk;

/* One call of a tool. The reply's texts and pictures go to `content`. */
typedef struct {
    Desk *desk;
    Arena *arena;
    const char *name;
    const json_t *arguments; /* checked against the tool's schema */
    json_t *content;
    json_t *structured; /* may be set, with the arena's lifetime */
} DeskCall;

/* A fault is for the client's model to read, after any content that there is. */
typedef bool DeskTool(DeskCall *call, GError **error);

DeskTool desk_read_screen, desk_start_task, desk_act;
DeskTool desk_run_goal, desk_run_skill, desk_find_skills, desk_task_history;

/* The client's idea of the screen no longer holds, so it must read it before it points at anything.
 */
void desk_forget_screen(Desk *desk);

/* Ends the open task as cancelled, for `reason`, and closes the device. */
void desk_clear(Desk *desk, const char *reason);
