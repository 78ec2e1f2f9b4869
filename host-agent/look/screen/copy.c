/* Copies a screen, or its messages, into another arena. */
#include "screen/screen.h"

enum { MAX_KEPT_MESSAGES = 16 };

static void *copy_bytes(Arena *arena, const void *bytes, size_t size)
{
    return bytes ? arena_copy(arena, bytes, size) : NULL;
}

static const char **copy_texts(Arena *arena, const char *const *texts, int count)
{
    if (!texts)
        return NULL;
    const char **copies = ARENA_NEW(arena, const char *, count);
    for (int i = 0; i < count; i++)
        copies[i] = arena_strdup(arena, texts[i]);
    return copies;
}

/* `copies` maps each group that has been copied to its copy. */
static const ElementGroup *copy_group(Arena *arena, const ElementGroup *group, GHashTable *copies)
{
    if (!group)
        return NULL;
    ElementGroup *copy = g_hash_table_lookup(copies, group);
    if (copy)
        return copy;
    copy = copy_bytes(arena, group, sizeof *group);
    copy->parent = copy_group(arena, group->parent, copies);
    g_hash_table_insert(copies, (void *)group, copy);
    return copy;
}

static ScreenElement *copy_elements(Arena *arena, const ScreenElement *elements, int count)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    ScreenElement *copies = copy_bytes(arena, elements, count * sizeof *elements);
    for (int i = 0; copies && i < count; i++) {
        ScreenElement *copy = &copies[i];
        copy->label = arena_strdup(arena, copy->label);
        copy->whole_label = arena_strdup(arena, copy->whole_label);
        copy->value = arena_strdup(arena, copy->value);
        copy->whole_value = arena_strdup(arena, copy->whole_value);
        copy->test_id = arena_strdup(arena, copy->test_id);
        copy->format = arena_strdup(arena, copy->format);
        copy->options = copy_texts(arena, copy->options, copy->option_count);
        copy->range = copy_bytes(arena, copy->range, sizeof *copy->range);
        copy->scroll = copy_bytes(arena, copy->scroll, sizeof *copy->scroll);
        copy->group = copy_group(arena, copy->group, groups);
    }
    return copies;
}

Screen *screen_copy(Arena *arena, const Screen *screen)
{
    Screen *copy = copy_bytes(arena, screen, sizeof *screen);
    copy->page = arena_strdup(arena, screen->page);
    copy->app = arena_strdup(arena, screen->app);
    copy->place = arena_strdup(arena, screen->place);
    copy->elements = copy_elements(arena, screen->elements, screen->count);
    copy->omitted_elements = copy_elements(arena, screen->omitted_elements, screen->omitted);
    copy->secret_rects =
        copy_bytes(arena, screen->secret_rects, screen->secret_rect_count * sizeof(Rect));
    copy->texts = copy_texts(arena, screen->texts, screen->text_count);
    copy->messages = copy_texts(arena, screen->messages, screen->message_count);
    return copy;
}

static bool has_message(const Screen *screen, const char *message)
{
    for (int i = 0; i < screen->message_count; i++) {
        if (g_str_equal(screen->messages[i], message))
            return true;
    }
    return false;
}

void screen_keep_messages(Arena *arena, Screen *screen, const Screen *earlier)
{
    GPtrArray *messages = arena_list(arena);
    for (int i = 0; i < earlier->message_count; i++) {
        if (!has_message(screen, earlier->messages[i]))
            g_ptr_array_add(messages, arena_strdup(arena, earlier->messages[i]));
    }
    for (int i = 0; i < screen->message_count; i++)
        g_ptr_array_add(messages, (char *)screen->messages[i]);
    if (messages->len > MAX_KEPT_MESSAGES)
        g_ptr_array_remove_range(messages, 0, messages->len - MAX_KEPT_MESSAGES);
    screen->messages = (const char *const *)messages->pdata;
    screen->message_count = (int)messages->len;
}
