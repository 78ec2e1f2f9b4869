#include "base/retry.h"

static gint64 backoff_ms(const Retry *retry)
{
    gint64 doubled = retry->first_ms << MIN(retry->count, 20);
    return (gint64)((double)MIN(doubled, retry->longest_ms) * g_random_double_range(0.75, 1));
}

bool retry_wait(Retry *retry, Deadline deadline, gint64 asked_ms)
{
    if (retry->limit > 0 && retry->count >= retry->limit)
        return false;
    gint64 wait_ms = asked_ms >= 0 ? asked_ms : backoff_ms(retry);
    retry->count++;
    if (wait_ms >= deadline_left_ms(deadline))
        return false;
    return deadline_sleep(deadline, wait_ms, NULL);
}
