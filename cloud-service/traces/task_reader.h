/* Reads a task a page at a time, and hands its spans to the outbox. Private to this folder. */
#pragma once

#include "traces/outbox.h"

bool task_reader_send_spans(Outbox *outbox, const Exporter *exporter, const Pb__Task *task,
                            GError **error);
