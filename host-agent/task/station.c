#include "task/station.h"

bool station_run(const Station *station, const Task *task, Recorder *recorder, GError **error)
{
    g_autoptr(Lease) lease =
        station->cloud ? lease_start(station->cloud, recorder->world->task_id, DEADLINE_NEVER)
                       : NULL;
    Task leased = *task;
    leased.lease = lease;
    return task_run(&leased, recorder, station->stop, error);
}
