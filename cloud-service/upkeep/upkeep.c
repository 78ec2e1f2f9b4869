#include "upkeep/upkeep.h"

#include "base/stop.h"
#include "store/erase.h"
#include "store/queue.h"
#include "store/search.h"

enum {
    LONGEST_REST_MS = 5000,
    GATHER_MS = 200,   /* lets decisions gather, so that they are indexed in groups */
    GIVE_WAY_MS = 200, /* between passes, while reports are waiting to be stored */
    DELETIONS_PER_PASS = 20,
};

/* Each has a thread, so that a long deletion delays no lease. */
typedef struct {
    const char *name;
    const char *topic; /* rung when there is more to do; NULL if only time brings work */
    /* Returns how much it did if more may be waiting, 0 if not, or -1 on a fault. */
    int (*work)(const Upkeep *upkeep, GError **error);
} Chore;

static int expire(const Upkeep *upkeep, GError **error);
static int delete_old(const Upkeep *upkeep, GError **error);
static int index_new(const Upkeep *upkeep, GError **error);

static const Chore chores[] = {
    {"expire leases", NULL, expire},
    {"delete old tasks", NULL, delete_old},
    {"index decisions", STORE_TOPIC_DECISIONS, index_new},
};

typedef struct {
    Upkeep *upkeep;
    const Chore *chore;
    GThread *thread;
} Worker;

struct Upkeep {
    Store *store;
    UpkeepSettings settings;
    atomic_bool stopping;
    Worker workers[G_N_ELEMENTS(chores)];
};

static int expire(const Upkeep *upkeep, GError **error)
{
    bool swept = store_rein_in_leases(upkeep->store, upkeep->settings.lease_ms, error) &&
                 store_expire_leases(upkeep->store, upkeep->settings.silence_ms, error);
    return swept ? 0 : -1;
}

static int delete_old(const Upkeep *upkeep, GError **error)
{
    gint64 age_ms = upkeep->settings.retention_ms;
    return age_ms > 0 ? store_delete_old_tasks(upkeep->store, age_ms, DELETIONS_PER_PASS, error)
                      : 0;
}

static int index_new(const Upkeep *upkeep, GError **error)
{
    return store_index_decisions(upkeep->store, error);
}

static void *work(void *context)
{
    const Worker *worker = context;
    Upkeep *upkeep = worker->upkeep;
    const Deadline stop = stop_when_set(&upkeep->stopping);
    const gint64 rest_ms = MIN(upkeep->settings.lease_ms / 6, LONGEST_REST_MS);
    const char *topic = worker->chore->topic;
    g_autoptr(SqlListener) listener = sql_listener_new(upkeep->store->bell, topic ? topic : "");
    for (int done = 0; !upkeep->stopping;) {
        g_autoptr(GError) error = NULL;
        bool was_failing = done < 0;
        done = worker->chore->work(upkeep, &error);
        if (done < 0 && !was_failing)
            g_warning("cannot %s: %s", worker->chore->name, error->message);
        if (done <= 0 && sql_listener_wait(listener, deadline_within(stop, rest_ms)))
            deadline_sleep(stop, GATHER_MS, NULL);
        else if (done > 0 && store_is_pressed(upkeep->store))
            deadline_sleep(stop, GIVE_WAY_MS, NULL);
    }
    return NULL;
}

Upkeep *upkeep_start(Store *store, UpkeepSettings settings)
{
    Upkeep *upkeep = g_new0(Upkeep, 1);
    upkeep->store = store;
    upkeep->settings = settings;
    for (size_t i = 0; i < G_N_ELEMENTS(chores); i++) {
        Worker *worker = &upkeep->workers[i];
        *worker = (Worker){upkeep, &chores[i], NULL};
        worker->thread = g_thread_new("upkeep", work, worker);
    }
    return upkeep;
}

void upkeep_stop(Upkeep *upkeep)
{
    upkeep->stopping = true;
    for (size_t i = 0; i < G_N_ELEMENTS(chores); i++)
        g_thread_join(upkeep->workers[i].thread);
    g_free(upkeep);
}
