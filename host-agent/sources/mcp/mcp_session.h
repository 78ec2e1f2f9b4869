/* The state of one MCP client: a device that stays open from call to call, and the task whose
 * steps the client is deciding. Private to this folder. */
#pragma once

#include "runner/client_task.h"

typedef struct {
    DeviceContext context; /* its open device is NULL until one is needed */
    const char *no_model;  /* why the context has no planner, or NULL */
    const char *client;    /* its name */
    ClientTask *task;      /* NULL between tasks */
    bool has_shown_screen; /* the client knows the elements' numbers */
    int picture_width;     /* of the picture that it was last shown, or 0 */
} McpSession;

/* One call of a tool. The reply's texts and pictures go to `content`. */
typedef struct {
    McpSession *session;
    Arena *arena;
    const char *name;
    const json_t *arguments; /* checked against the tool's schema */
    json_t *content;
    json_t *structured; /* may be set, with the arena's lifetime */
} McpCall;

/* A fault is for the client's model to read, after any content that there is. */
typedef bool McpHandler(McpCall *call, GError **error);

McpHandler mcp_handle_read_screen, mcp_handle_start_task, mcp_handle_act;
McpHandler mcp_handle_run_goal, mcp_handle_run_skill, mcp_handle_find_skills,
    mcp_handle_task_history;

/* The client must read the screen again before it names an element or a point. */
void mcp_session_forget_screen(McpSession *session);

/* Ends the open task as cancelled, for `reason`, and closes the device. */
void mcp_session_clear(McpSession *session, const char *reason);
