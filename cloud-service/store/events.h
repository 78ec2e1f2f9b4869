/* Stores reported events, each exactly once. */
#pragma once

#include "event/event.h"
#include "store/viewer.h"

typedef struct {
    Viewer viewer; /* the host that reported it */
    const Event *event;
    GError *rejection; /* why it will never be stored; the caller frees it */
    bool is_imported;  /* its tokens count on the day of its task, and not today */
} ReportedEvent;

/* Takes an array of ReportedEvent whose events have passed event_check, or that have a rejection
 * already, and commits them in one transaction. An event that is stored already changes nothing.
 * One for another host's or project's task, or that differs from the one stored under its key, gets
 * a rejection.
 *
 * If this fails, ignore the rejections that it set, and send the events again. */
bool store_events(Store *store, GPtrArray *reported, GError **error);
