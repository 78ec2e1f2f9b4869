#include "store/queue_labels.h"

#include "store/table.h"

SqlValue queue_labels(Arena *arena, const char *const *labels, size_t count, bool with_options)
{
    const char **all = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        all[i] = labels[i];
    all[count] = QUEUE_OPTIONS_LABEL;
    return table_list(arena, all, with_options ? count + 1 : count);
}
