#include "screen_diff/volatility.h"

#include "screen/rect.h"
#include "screen_diff/counterpart.h"
#include "screen_diff/timer.h"

#include <string.h>

enum {
    TIMER_TICKS = 2,
    REPEATED_CHANGES = 3,
    SUSPECT_ACTIONS = 4, /* an element that changed late after so many actions is watched, once */
    WATCH_FACTOR = 2,    /* for this many reaction times */
    /* An element has stopped when it is still for this many of its own intervals, plus a margin. */
    EXPIRY_FACTOR = 3,
    EXPIRY_MARGIN_MS = 1000,
    MAX_MOVING = 4, /* if more elements move at once, the screen is scrolling */
    MAX_REGIONS = 200,
    MAX_TEXTS = 64,
};

/* A place on the screen where an element has changed. */
typedef struct {
    Role role;
    Rect rect;
    GHashTable *texts; /* what it has shown; as a pattern, where only digits changed */
    gint64 changed_ms;
    gint64 interval_ms; /* the longest between two changes */
    int ticks;
    int changes_since_action;
    int suspect_actions;
    guint last_suspect_action;
    bool is_volatile;
} Region;

struct Volatility {
    gint64 reaction_ms;
    GPtrArray *regions;
    Arena *last_arena;
    const Screen *last;
    gint64 last_ms;
    guint action_count;
    gint64 action_ms;
};

static void region_free(void *data)
{
    Region *region = data;
    g_hash_table_unref(region->texts);
    g_free(region);
}

Volatility *volatility_new(gint64 reaction_ms)
{
    Volatility *volatility = g_new0(Volatility, 1);
    volatility->reaction_ms = reaction_ms;
    volatility->regions = g_ptr_array_new_with_free_func(region_free);
    return volatility;
}

void volatility_free(Volatility *volatility)
{
    g_ptr_array_unref(volatility->regions);
    arena_free(volatility->last_arena);
    g_free(volatility);
}

static const char *text_of(Arena *arena, const ScreenElement *element)
{
    return arena_printf(arena, "%s\n%s", element->label ? element->label : "",
                        element->value ? element->value : "");
}

/* The text with a tab, which no label holds, in place of each run of digits. */
static const char *pattern_of(Arena *arena, const char *text)
{
    GString *pattern = arena_string(arena);
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isdigit(*at))
            g_string_append_c(pattern, *at);
        else if (!g_ascii_isdigit(at[1]))
            g_string_append_c(pattern, '\t');
    }
    return pattern->str;
}

static Region *find_region(const Volatility *volatility, const ScreenElement *element)
{
    for (guint i = 0; i < volatility->regions->len; i++) {
        Region *region = volatility->regions->pdata[i];
        if (region->role == element->role && rect_holds(region->rect, rect_centre(element->rect)))
            return region;
    }
    return NULL;
}

/* NULL if there are too many. */
static Region *find_or_add_region(Volatility *volatility, const ScreenElement *element)
{
    Region *region = find_region(volatility, element);
    if (region || volatility->regions->len >= MAX_REGIONS)
        return region;
    region = g_new0(Region, 1);
    region->role = element->role;
    region->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    region->changed_ms = volatility->last_ms;
    g_ptr_array_add(volatility->regions, region);
    return region;
}

static void remember_text(Region *region, const char *text)
{
    if (g_hash_table_size(region->texts) < MAX_TEXTS)
        g_hash_table_add(region->texts, g_strdup(text));
}

/* Returns whether `after` shows what the region has shown before, or that with other digits. */
static bool record_texts(Region *region, Arena *arena, const ScreenElement *before,
                         const ScreenElement *after)
{
    const char *old = text_of(arena, before);
    const char *new = text_of(arena, after);
    const char *pattern = pattern_of(arena, new);
    if (!g_str_equal(old, new) && g_str_equal(pattern_of(arena, old), pattern)) {
        remember_text(region, pattern);
        return true;
    }
    remember_text(region, old);
    return g_hash_table_contains(region->texts, new);
}

static bool has_same_text(const ScreenElement *a, const ScreenElement *b)
{
    return g_strcmp0(a->label, b->label) == 0 && g_strcmp0(a->value, b->value) == 0;
}

/* A percentage that goes up is work that will end, and is worth waiting for. */
static bool is_rising_percentage(Arena *arena, const ScreenElement *before,
                                 const ScreenElement *after)
{
    const char *old = text_of(arena, before);
    const char *new = text_of(arena, after);
    if (!strchr(new, '%'))
        return false;
    return g_ascii_strtod(new + strcspn(new, "0123456789"), NULL) >
           g_ascii_strtod(old + strcspn(old, "0123456789"), NULL);
}

static void record_change(Volatility *volatility, Arena *arena, const ScreenElement *before,
                          const ScreenElement *after, gint64 now_ms, bool follows_action)
{
    Region *region = find_or_add_region(volatility, before);
    if (!region)
        return;
    region->rect = after->rect;
    region->interval_ms = MAX(region->interval_ms, now_ms - region->changed_ms);
    region->changed_ms = now_ms;
    if (!record_texts(region, arena, before, after) || is_rising_percentage(arena, before, after))
        return;

    TimerEvidence timer = timer_compare(before->label, after->label, now_ms - volatility->last_ms);
    bool is_tick = timer == TIMER_CERTAIN || (timer && strchr(after->label, ':'));
    if (follows_action && !is_tick)
        return;
    if (region->suspect_actions == 0 || region->last_suspect_action != volatility->action_count) {
        region->suspect_actions++;
        region->last_suspect_action = volatility->action_count;
    }
    if (follows_action)
        return;

    region->ticks += is_tick;
    region->changes_since_action++;
    bool reaction_is_over = now_ms - volatility->action_ms >= volatility->reaction_ms;
    if (region->ticks >= TIMER_TICKS ||
        (region->changes_since_action >= REPEATED_CHANGES && reaction_is_over))
        region->is_volatile = true;
}

static void record_changes(Volatility *volatility, Arena *arena, const Screen *screen,
                           gint64 now_ms, bool follows_action)
{
    const ScreenElement **earlier = ARENA_NEW(arena, const ScreenElement *, screen->count);
    int moved = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        earlier[i] = counterpart_find(screen, element, volatility->last);
        moved += !earlier[i] || earlier[i]->rect.y != element->rect.y;
    }
    if (moved > MAX_MOVING || screen->scroll != volatility->last->scroll)
        return;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (!earlier[i] || (element->state & ELEMENT_EDITABLE))
            continue;
        if (!has_same_text(earlier[i], element) || !rect_equal(earlier[i]->rect, element->rect))
            record_change(volatility, arena, earlier[i], element, now_ms, follows_action);
    }
}

static void drop_stopped_regions(Volatility *volatility, gint64 now_ms)
{
    for (guint i = volatility->regions->len; i > 0; i--) {
        const Region *region = volatility->regions->pdata[i - 1];
        gint64 limit_ms = region->interval_ms * EXPIRY_FACTOR + EXPIRY_MARGIN_MS;
        if (region->is_volatile && now_ms - region->changed_ms > limit_ms)
            g_ptr_array_remove_index(volatility->regions, i - 1);
    }
}

static bool is_volatile(const Volatility *volatility, Arena *arena, const ScreenElement *element)
{
    const Region *region = find_region(volatility, element);
    if (!region || !region->is_volatile)
        return false;
    const char *text = text_of(arena, element);
    return g_hash_table_contains(region->texts, text) ||
           g_hash_table_contains(region->texts, pattern_of(arena, text));
}

static void start_action(Volatility *volatility, gint64 now_ms)
{
    volatility->action_count++;
    volatility->action_ms = now_ms;
    for (guint i = 0; i < volatility->regions->len; i++)
        ((Region *)volatility->regions->pdata[i])->changes_since_action = 0;
}

/* A page's name is left out, since a page may be named after a text that changes by itself. */
static bool is_same_place(const Screen *a, const Screen *b)
{
    return a && g_strcmp0(a->place, b->place) == 0;
}

void volatility_observe(Volatility *volatility, Screen *screen, gint64 now_ms, bool follows_action)
{
    g_autoptr(Arena) arena = arena_new();
    if (follows_action || !volatility->last)
        start_action(volatility, now_ms);
    if (is_same_place(volatility->last, screen))
        record_changes(volatility, arena, screen, now_ms, follows_action);
    else
        g_ptr_array_set_size(volatility->regions, 0);
    drop_stopped_regions(volatility, now_ms);

    for (int i = 0; i < screen->count; i++) {
        ScreenElement *element = (ScreenElement *)&screen->elements[i];
        element->state &= ~ELEMENT_VOLATILE;
        if (is_volatile(volatility, arena, element))
            element->state |= ELEMENT_VOLATILE;
    }
    arena_free(volatility->last_arena);
    volatility->last_arena = arena_new();
    const Screen listed = {
        .place = screen->place,
        .elements = screen->elements,
        .count = screen->count,
        .scroll = screen->scroll,
    };
    volatility->last = screen_copy(volatility->last_arena, &listed);
    volatility->last_ms = now_ms;
}

bool volatility_needs_more_reads(const Volatility *volatility)
{
    if (volatility->last_ms - volatility->action_ms >= volatility->reaction_ms * WATCH_FACTOR)
        return false;
    for (guint i = 0; i < volatility->regions->len; i++) {
        const Region *region = volatility->regions->pdata[i];
        if (!region->is_volatile && region->suspect_actions == SUSPECT_ACTIONS &&
            region->last_suspect_action == volatility->action_count)
            return true;
    }
    return false;
}
