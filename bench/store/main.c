#include "load.h"

#include <stdlib.h>

static const struct {
    const char *name;
    void (*run)(const Load *load);
} jobs[] = {
    {"bare-ingest", bare_ingest},
    {"bare-lone", bare_lone},
    {"bare-history", bare_history},
    {"ingest", client_ingest},
    {"lone", client_lone},
    {"history", client_history},
    {"idle-hosts", client_idle_hosts},
    {"busy-hosts", client_busy_hosts},
};

int main(int argc, char **argv)
{
    load_require(argc == 8, "usage: store-load JOB DATABASE ADDRESS CORPUS NAME COUNT WIDTH");
    g_autoptr(Arena) arena = arena_new();
    Load load = {
        .database = argv[2],
        .address = argv[3],
        .corpus = load_read_corpus(arena, argv[4]),
        .name = argv[5],
        .count = (int)strtol(argv[6], NULL, 10),
        .width = (int)strtol(argv[7], NULL, 10),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        if (g_str_equal(argv[1], jobs[i].name)) {
            jobs[i].run(&load);
            return EXIT_SUCCESS;
        }
    }
    load_fail("there is no such job");
}
