#include "base/stop.h"

#include "base/monitor.h"

#include <signal.h>
#include <unistd.h>

/* The signal that tells the watcher itself to end. */
#define DISMISS SIGUSR2

struct Stop {
    sigset_t signals;
    pthread_t watcher;
    Monitor monitor;
    bool requested;
};

static bool is_requested(void *context)
{
    Stop *stop = context;
    MONITOR_HOLD(&stop->monitor);
    return stop->requested;
}

static void *watch(void *context)
{
    Stop *stop = context;
    int received = 0;
    while (sigwait(&stop->signals, &received) == 0 && received != DISMISS) {
        MONITOR_HOLD(&stop->monitor);
        if (stop->requested && received == SIGINT)
            _exit(128 + SIGINT);
        stop->requested = true;
        monitor_notify(&stop->monitor);
    }
    return NULL;
}

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

Stop *stop_new(void)
{
    Stop *stop = g_new0(Stop, 1);
    monitor_init(&stop->monitor);
    sigemptyset(&stop->signals);
    sigaddset(&stop->signals, SIGINT);
    sigaddset(&stop->signals, SIGTERM);
    sigaddset(&stop->signals, DISMISS);
    if (!is_ignored(SIGHUP)) /* it is under nohup */
        sigaddset(&stop->signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stop->signals, NULL);
    if (pthread_create(&stop->watcher, NULL, watch, stop) != 0)
        g_error("cannot start a thread");
    return stop;
}

void stop_free(Stop *stop)
{
    pthread_kill(stop->watcher, DISMISS);
    pthread_join(stop->watcher, NULL);
    monitor_clear(&stop->monitor);
    g_free(stop);
}

Deadline stop_deadline(Stop *stop)
{
    return (Deadline){.at = G_MAXINT64, .cancelled = is_requested, .context = stop};
}

void stop_wait(Stop *stop)
{
    MONITOR_HOLD(&stop->monitor);
    while (!stop->requested)
        monitor_wait(&stop->monitor, DEADLINE_NEVER);
}

static bool is_set(void *flag)
{
    return *(atomic_bool *)flag;
}

Deadline stop_when_set(atomic_bool *flag)
{
    return (Deadline){.at = G_MAXINT64, .cancelled = is_set, .context = flag};
}
