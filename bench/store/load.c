#include "load.h"

#include "base/file.h"
#include "message/message.h"

#include <stdlib.h>
#include <string.h>

enum { CORPUS_LIMIT_MIB = 1024 };

void load_fail(const char *problem)
{
    g_printerr("store-load: %s\n", problem);
    _Exit(EXIT_FAILURE);
}

const GPtrArray *load_read_corpus(Arena *arena, const char *path)
{
    const GString *file = file_read(arena, path, CORPUS_LIMIT_MIB, NULL);
    load_require(file, "cannot read the corpus");
    GPtrArray *corpus = arena_list(arena);
    for (size_t at = 0; at + sizeof(guint32) <= file->len;) {
        guint32 size;
        memcpy(&size, file->str + at, sizeof size);
        at += sizeof size;
        ProtobufCBinaryData bytes = {GUINT32_FROM_BE(size), (uint8_t *)file->str + at};
        at += bytes.len;
        load_require(at <= file->len, "the corpus is cut short");
        const Event *event = message_unpack(arena, &pb__report_request__descriptor, bytes, NULL);
        load_require(event, "the corpus is damaged");
        g_ptr_array_add(corpus, event->decision);
    }
    load_require(corpus->len > 0, "the corpus is empty");
    return corpus;
}

const char *load_task_id(Arena *arena, const Load *load, int task)
{
    return arena_printf(arena, "%s-%06d", load->name, task);
}

Decision *load_decision(Arena *arena, const Load *load, int number)
{
    Decision *decision = ARENA_NEW(arena, Decision, 1);
    *decision = *(const Decision *)load->corpus->pdata[(guint)number % load->corpus->len];
    decision->task_id = (char *)load_task_id(arena, load, number / LOAD_TASK_STEPS);
    return decision;
}

void load_print_time(gint64 start)
{
    g_print("%.6f\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
}

void load_run_lanes(const Load *load, GThreadFunc run)
{
    g_autoptr(Arena) arena = arena_new();
    Lane *lanes = ARENA_NEW(arena, Lane, load->width);
    GThread **threads = ARENA_NEW(arena, GThread *, load->width);
    pthread_barrier_t gate;
    pthread_barrier_init(&gate, NULL, load->width + 1);
    for (int i = 0; i < load->width; i++) {
        lanes[i] = (Lane){load, i, &gate};
        threads[i] = g_thread_new("lane", run, &lanes[i]);
    }
    pthread_barrier_wait(&gate);
    gint64 start = g_get_monotonic_time();
    g_print("started\n");
    pthread_barrier_wait(&gate);
    for (int i = 0; i < load->width; i++)
        g_thread_join(threads[i]);
    load_print_time(start);
    pthread_barrier_destroy(&gate);
}

/* The clock is read between the two waits, or a lane could be at work before it. */
void load_await_start(const Lane *lane)
{
    pthread_barrier_wait(lane->gate);
    pthread_barrier_wait(lane->gate);
}
