/* The tools of the compact prompt. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/host_service.pb-c.h"

/* Sets the request's tools to narrowed copies of those that suit the screen. With
 * `asks_irreversible`, the model must say of each action whether it is irreversible. */
void compact_tools_narrow(Pb__PlanRequest *request, Arena *arena, const Screen *screen,
                          bool asks_irreversible);
