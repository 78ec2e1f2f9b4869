#include "screen/groups.h"

/* A group that may still take more elements. */
typedef struct {
    ElementGroup *group;
    int depth;
} OpenGroup;

static void assign_parents(ScreenElement *elements, const TreePosition *positions, int count)
{
    for (int i = 1; i < count; i++) {
        /* The element before it, then that one's parents, until one is a shared container. */
        int id = i;
        while (id > 0 && positions[id - 1].depth > positions[i].shared_depth)
            id = elements[id - 1].parent_id;
        elements[i].parent_id = id;
    }
}

void groups_assign(Arena *arena, ScreenElement *elements, const TreePosition *positions, int count)
{
    assign_parents(elements, positions, count);

    g_autofree OpenGroup *open = g_new0(OpenGroup, count + 1);
    int open_count = 0;
    for (int i = 1; i < count; i++) {
        int depth = positions[i].shared_depth;
        ElementGroup *closed = NULL;
        while (open_count > 0 && open[open_count - 1].depth > depth)
            closed = open[--open_count].group;

        if (open_count == 0 || open[open_count - 1].depth < depth) {
            ElementGroup *group = ARENA_NEW(arena, ElementGroup, 1);
            group->first_id = closed ? closed->first_id : elements[i - 1].id;
            group->parent = open_count > 0 ? open[open_count - 1].group : NULL;
            if (closed)
                closed->parent = group;
            else
                elements[i - 1].group = group;
            open[open_count++] = (OpenGroup){group, depth};
        }
        elements[i].group = open[open_count - 1].group;
        for (int level = 0; level < open_count; level++)
            open[level].group->last_id = elements[i].id;
    }
}
