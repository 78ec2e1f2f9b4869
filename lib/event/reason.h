/* The reason codes of the service's errors, as base/fault.h carries them. They are part of the API,
 * and docs/api.md lists them. */
#pragma once

#define REASON_TASK_UNKNOWN "TASK_UNKNOWN"     /* no task has ever had this id */
#define REASON_TASK_DELETED "TASK_DELETED"     /* the task existed, and its id cannot be reused */
#define REASON_TASK_NOT_OWNED "TASK_NOT_OWNED" /* it is queued, or belongs to another host */

/* Part of the message of every REASON_TASK_DELETED. Version 0.1.0 has no reason codes, so its hosts
 * look for these words, and newer hosts do so when its service answers them. */
#define REASON_TASK_DELETED_WORDS "was deleted"
