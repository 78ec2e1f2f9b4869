#include "screen_diff/screen_diff.h"

#include "screen/rect.h"
#include "screen_diff/neighbour.h"

/* A copy in which only a field can have the focus. */
static ScreenElement without_button_focus(const ScreenElement *element)
{
    ScreenElement copy = *element;
    if (!(copy.state & ELEMENT_EDITABLE))
        copy.state &= ~ELEMENT_FOCUSED;
    return copy;
}

/* A copy without its messages, and without the text and position of each element that is volatile
 * both here and in `other`. */
static Screen *comparable_copy(Arena *arena, const Screen *screen, const Screen *other)
{
    Screen *copy = ARENA_NEW(arena, Screen, 1);
    *copy = *screen;
    copy->message_count = 0;
    ScreenElement *elements = ARENA_NEW(arena, ScreenElement, screen->count);
    copy->elements = elements;
    for (int i = 0; i < screen->count; i++) {
        ScreenElement element = without_button_focus(&screen->elements[i]);
        const ScreenElement *counterpart = screen_element(other, i + 1);
        if (counterpart && (element.state & counterpart->state & ELEMENT_VOLATILE)) {
            if (g_strcmp0(element.label, screen->page) == 0)
                copy->page = "";
            copy->text_count = 0; /* these repeat its text */
            element =
                (ScreenElement){.id = element.id, .role = element.role, .state = element.state};
        }
        element.state &= ~ELEMENT_VOLATILE;
        elements[i] = element;
    }
    return copy;
}

bool screen_diff_has_message(const Screen *screen, const char *message)
{
    for (int i = 0; i < screen->message_count; i++) {
        if (g_str_equal(screen->messages[i], message))
            return true;
    }
    return false;
}

bool screen_diff_has_change(const Screen *before, const Screen *after)
{
    for (int i = 0; i < after->message_count; i++) {
        if (!screen_diff_has_message(before, after->messages[i]))
            return true;
    }
    g_autoptr(Arena) arena = arena_new();
    return !screen_equal(comparable_copy(arena, before, after),
                         comparable_copy(arena, after, before));
}

const char *screen_diff_stable_view(Arena *arena, const Screen *screen)
{
    Screen *copy = comparable_copy(arena, screen, screen);
    copy->message_count = screen->message_count;
    return arena_printf(arena, "%s%" G_GINT64_FORMAT, screen_render(arena, copy), screen->scroll);
}

/* The elements of `screen` that have the role and label of `element`. */
static GPtrArray *find_same_label(Arena *arena, const Screen *screen, const ScreenElement *element)
{
    GPtrArray *found = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (other->role == element->role && g_strcmp0(other->label, element->label) == 0)
            g_ptr_array_add(found, (void *)other);
    }
    return found;
}

const ScreenElement *screen_diff_find_element(const Screen *before, const ScreenElement *element,
                                              const Screen *after)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *old_matches = find_same_label(arena, before, element);
    GPtrArray *new_matches = find_same_label(arena, after, element);
    if (old_matches->len == 1 && new_matches->len == 1)
        return new_matches->pdata[0];
    /* The next row's button may have moved into its place. */
    const char *neighbour = neighbour_of(before, element).label;
    for (guint i = 0; i < new_matches->len; i++) {
        const ScreenElement *other = new_matches->pdata[i];
        if (rect_equal(other->rect, element->rect) &&
            g_strcmp0(neighbour_of(after, other).label, neighbour) == 0)
            return other;
    }
    return NULL;
}

static const char *render_line(Arena *arena, const ScreenElement *element)
{
    ScreenElement copy = without_button_focus(element);
    if (copy.state & ELEMENT_VOLATILE)
        copy.label = copy.value = NULL;
    return screen_render_element(arena, &copy);
}

/* Appends "2, 4-7" for the elements that `before` lacks, and returns how many they are. */
static int append_new_ids(GString *ids, const Screen *before, const Screen *after)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < before->count; i++) {
        char *line = (char *)render_line(arena, &before->elements[i]);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, line));
        g_hash_table_insert(counts, line, GINT_TO_POINTER(count + 1));
    }

    bool *is_new = ARENA_NEW(arena, bool, after->count + 2); /* by id, with a false at each end */
    int total = 0;
    for (int id = 1; id <= after->count; id++) {
        char *line = (char *)render_line(arena, screen_element(after, id));
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, line));
        g_hash_table_insert(counts, line, GINT_TO_POINTER(count - 1));
        is_new[id] = count <= 0;
        total += is_new[id];
    }
    for (int id = 1; id <= after->count; id++) {
        if (is_new[id] && !is_new[id - 1])
            g_string_append_printf(ids, "%s%d", ids->len ? ", " : "", id);
        else if (is_new[id] && !is_new[id + 1])
            g_string_append_printf(ids, "-%d", id);
    }
    return total;
}

const char *screen_diff_describe(Arena *arena, const Screen *before, const Screen *after)
{
    if (!screen_diff_has_change(before, after))
        return "The screen did not change.";
    GString *ids = arena_string(arena);
    int added = append_new_ids(ids, before, after);
    int gone = before->count - (after->count - added);

    GString *text = g_string_append(arena_string(arena), g_str_equal(before->page, after->page)
                                                             ? "The screen changed."
                                                             : "Another page opened.");
    if (added > 0)
        g_string_append_printf(text, " New or changed elements: %s.", ids->str);
    if (gone > 0)
        g_string_append_printf(text, " Earlier elements that are gone or changed: %d in all.",
                               gone);
    return text->str;
}
