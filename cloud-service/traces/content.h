/* What people, screens and models wrote, as attributes. All of it that a span can hold comes from
 * here. Private to this folder. */
#pragma once

#include "traces/attribute.h"
#include "whytap/v1/task_service.pb-c.h"

/* Cut to a length that collectors take. NULL passes through. */
const char *content_text(Arena *arena, const char *text);

void content_of_task(Attributes attributes, const Pb__Task *task);
void content_of_chat(Attributes attributes, const Pb__PlannerDecisionRecord *decision);
void content_of_miss(Attributes attributes, const Pb__ModelMiss *miss);

/* `result` may be NULL. */
void content_of_action(Attributes attributes, const Pb__PlannerDecisionRecord *decision,
                       const Pb__StepResult *result);
