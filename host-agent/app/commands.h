/* The commands that main.c lists. `values` is an AgentSettings. */
#pragma once

#include "app/settings.h"
#include "cli/cli.h"

typedef ExitCode AgentCommand(Arena *arena, const void *values, const char *operand,
                              GError **error);

AgentCommand command_run, command_submit, command_serve, command_replay, command_resume,
    command_suite, command_mcp;
AgentCommand command_screen, command_show, command_flush, command_doctor;
AgentCommand command_skill_list, command_skill_search, command_skill_export, command_skill_import;
AgentCommand command_skill_revert, command_skill_enable, command_skill_disable,
    command_skill_delete;
