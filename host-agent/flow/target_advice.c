#include "flow/target_advice.h"

#include "flow/target.h"
#include "flow/target_authored.h"
#include "flow/wildcard.h"
#include "message/message.h"
#include "screen_diff/neighbour.h"
#include "skill/wording.h"
#include "text_match/nearest.h"

#include <string.h>

enum {
    MOST_NEAREST = 3,
    MOST_FIRST_TEXTS = 6,
    MOST_LISTED = 8,
    LONGEST_QUOTE = 100, /* bytes */
    LONGEST_NAME = 48,   /* bytes; a wildcard stands for the rest */
    NAME_DISTANCE = 6,   /* how many elements before or after one its record's name may be */
};

/* A label's first part as a target's text. NULL if it cannot be written as one. */
static const char *name_from(Arena *arena, const char *label)
{
    if (!label || !*label || strstr(label, "{{"))
        return NULL;
    const char *part = target_parts(arena, label)[0];
    const char *space = strlen(part) > LONGEST_NAME ? g_strrstr_len(part, LONGEST_NAME, " ") : NULL;
    if (!space)
        return wildcard_escape(arena, part);
    const char *start = arena_copy(arena, part, (size_t)(space - part));
    return arena_printf(arena, "%s*", wildcard_escape(arena, start));
}

static const char *short_id(Arena *arena, const char *test_id)
{
    if (!test_id || strstr(test_id, "{{"))
        return NULL;
    const char *package_end = strstr(test_id, TARGET_PACKAGE_END);
    return wildcard_escape(arena, package_end ? package_end + strlen(TARGET_PACKAGE_END) : test_id);
}

static const char *yaml_scalar(Arena *arena, const char *text)
{
    static const char plain[] = "\\A(?!(?i:null|true|false|yes|no|on|off|y|n)\\z)"
                                "\\pL[\\pL\\pN _./'-]*(?<! )\\z";
    return g_regex_match_simple(plain, text, 0, 0) ? text : screen_quote(arena, text);
}

static const char *to_yaml(Arena *arena, const Pb__Target *target)
{
    const struct {
        const char *key, *text;
    } entries[] = {
        {"test_id", target->test_id}, {"role", *target->role ? target->role : NULL},
        {"label", target->label},     {"beside", target->beside},
        {"within", target->within},
    };
    GString *text = arena_string(arena);
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        if (entries[i].text)
            g_string_append_printf(text, "%s%s: %s", count++ > 0 ? ", " : "", entries[i].key,
                                   yaml_scalar(arena, entries[i].text));
    }
    if (target->position > 0)
        return arena_printf(arena, "{%s, index: %u}", text->str, target->position - 1);
    if (count == 1 && target->label)
        return yaml_scalar(arena, target->label);
    return arena_printf(arena, "{%s}", text->str);
}

static void add_candidate(GPtrArray *candidates, Arena *arena, const char *role, const char *label,
                          const char *test_id)
{
    if (!*role && !label && !test_id)
        return;
    Pb__Target *target = message_new(arena, &pb__target__descriptor);
    target->authored = true;
    target->role = role;
    target->label = label;
    target->test_id = test_id;
    g_ptr_array_add(candidates, target);
}

/* Targets made of the element's own properties, the best first. */
static GPtrArray *list_own_targets(Arena *arena, const ScreenElement *element)
{
    const char *label = name_from(arena, element->label), *role = role_name(element->role);
    const char *test_id = short_id(arena, element->test_id);
    GPtrArray *candidates = arena_list(arena);
    if (element->state & ELEMENT_LABEL_GUESSED)
        add_candidate(candidates, arena, "", NULL, test_id);
    add_candidate(candidates, arena, "", label, NULL);
    add_candidate(candidates, arena, "", NULL, test_id);
    add_candidate(candidates, arena, role, label, NULL);
    if (label && test_id)
        add_candidate(candidates, arena, "", label, test_id);
    return candidates;
}

static void add_name(GPtrArray *names, Arena *arena, const char *label)
{
    const char *name = name_from(arena, label);
    if (name)
        g_ptr_array_add(names, (char *)name);
}

/* The texts that may name the element's row, card or section, the likeliest first. */
static GPtrArray *list_record_names(Arena *arena, const Screen *screen,
                                    const ScreenElement *element)
{
    GPtrArray *names = arena_list(arena);
    add_name(names, arena, neighbour_of(screen, element).label);
    for (int distance = 1; distance <= NAME_DISTANCE; distance++) {
        const ScreenElement *near[] = {screen_element(screen, element->id - distance),
                                       screen_element(screen, element->id + distance)};
        for (size_t i = 0; i < G_N_ELEMENTS(near); i++) {
            if (near[i] && near[i]->role != ROLE_BUTTON)
                add_name(names, arena, near[i]->label);
        }
    }
    return names;
}

static bool finds_alone(const Screen *screen, const Pb__Target *target,
                        const ScreenElement *element)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *found = target_authored_find(arena, screen, target, NULL);
    return found->len == 1 && found->pdata[0] == element;
}

/* Those of the candidates that match the element, among others. */
static GPtrArray *keep_matching(Arena *arena, const Screen *screen, const GPtrArray *candidates,
                                const ScreenElement *element)
{
    GPtrArray *matching = arena_list(arena);
    for (guint i = 0; i < candidates->len; i++) {
        GPtrArray *found = target_authored_find(arena, screen, candidates->pdata[i], NULL);
        if (g_ptr_array_find(found, element, NULL))
            g_ptr_array_add(matching, candidates->pdata[i]);
    }
    return matching;
}

static const char *suggest_by_place(Arena *arena, const Screen *screen, const GPtrArray *own,
                                    const ScreenElement *element)
{
    const GPtrArray *names = list_record_names(arena, screen, element);
    for (guint n = 0; n < names->len; n++) {
        for (guint i = 0; i < own->len; i++) {
            Pb__Target target = *(Pb__Target *)own->pdata[i];
            target.within = names->pdata[n];
            if (finds_alone(screen, &target, element))
                return to_yaml(arena, &target);
        }
    }
    Pb__Target target = *(Pb__Target *)own->pdata[0];
    target.beside = name_from(arena, neighbour_of(screen, element).label);
    return finds_alone(screen, &target, element) ? to_yaml(arena, &target) : NULL;
}

const char *target_advice_suggest(Arena *arena, const Screen *screen, const ScreenElement *element)
{
    const GPtrArray *own = keep_matching(arena, screen, list_own_targets(arena, element), element);
    if (own->len == 0) {
        GPtrArray *by_role = arena_list(arena);
        add_candidate(by_role, arena, role_name(element->role), NULL, NULL);
        own = keep_matching(arena, screen, by_role, element);
    }
    if (own->len == 0)
        return NULL;
    for (guint i = 0; i < own->len; i++) {
        if (finds_alone(screen, own->pdata[i], element))
            return to_yaml(arena, own->pdata[i]);
    }
    const char *by_place = suggest_by_place(arena, screen, own, element);
    if (by_place)
        return by_place;

    Pb__Target *target = own->pdata[0];
    guint index = 0;
    g_ptr_array_find(target_authored_find(arena, screen, target, NULL), element, &index);
    target->position = index + 1;
    return to_yaml(arena, target);
}

static const char *quote_all(Arena *arena, const char *start, void *const *texts, guint count)
{
    GString *list = arena_string(arena);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : start,
                               screen_quote_short(arena, texts[i], LONGEST_QUOTE));
    return list->str;
}

static const char *name_nearest(Arena *arena, const GPtrArray *texts, const char *wanted,
                                const char *otherwise)
{
    const GPtrArray *nearest =
        text_nearest(arena, wanted, (const char *const *)texts->pdata, texts->len, MOST_NEAREST);
    if (nearest->len > 0)
        return quote_all(arena, "; nearest: ", nearest->pdata, nearest->len);
    return quote_all(arena, otherwise, texts->pdata, MIN(texts->len, MOST_FIRST_TEXTS));
}

const char *target_advice_nearest_texts(Arena *arena, const Screen *screen, const char *wanted)
{
    GPtrArray *texts = arena_list(arena);
    for (int i = 0; i < screen->message_count; i++)
        g_ptr_array_add(texts, (char *)screen->messages[i]);
    for (int i = 0; i < screen->text_count; i++)
        g_ptr_array_add(texts, (char *)screen->texts[i]);
    return name_nearest(arena, texts, wanted, "; its first texts are ");
}

static const char *nearest_ids(Arena *arena, const Screen *screen, const char *wanted)
{
    GPtrArray *ids = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        const char *test_id = short_id(arena, screen->elements[i].test_id);
        if (test_id)
            g_ptr_array_add(ids, (char *)test_id);
    }
    return name_nearest(arena, ids, wanted, "; its first ids are ");
}

static const char *list_elements(Arena *arena, const Screen *screen, const GPtrArray *elements)
{
    GString *list = arena_string(arena);
    for (guint i = 0; i < MIN(elements->len, MOST_LISTED); i++) {
        const ScreenElement *element = elements->pdata[i];
        g_string_append_printf(list, "%s%s", i > 0 ? "; " : "",
                               screen_render_element(arena, element));
        const char *target = element->id ? target_advice_suggest(arena, screen, element) : NULL;
        if (target)
            g_string_append_printf(list, ", which is %s", target);
    }
    if (elements->len > MOST_LISTED)
        g_string_append_printf(list, "; and %u more", elements->len - MOST_LISTED);
    return list->str;
}

/* The elements that have the target's label or id, and fail on its other keys. */
static const GPtrArray *find_loosely(Arena *arena, const Screen *screen, const Pb__Target *target,
                                     const json_t *values)
{
    Pb__Target *loose = message_new(arena, &pb__target__descriptor);
    if (target->label)
        loose->label = target->label;
    else if (target->test_id)
        loose->test_id = target->test_id;
    else
        loose->role = target->role;
    return target_authored_find(arena, screen, loose, values);
}

const char *target_advice_for_none(Arena *arena, const Screen *screen, const Pb__Target *target,
                                   const json_t *values)
{
    const GPtrArray *similar = find_loosely(arena, screen, target, values);
    const char *hint = "";
    if (similar->len > 0)
        hint = arena_printf(arena, "; it has %s", list_elements(arena, screen, similar));
    else if (target->label)
        hint =
            target_advice_nearest_texts(arena, screen, wording_fill(arena, target->label, values));
    else if (target->test_id)
        hint = nearest_ids(arena, screen, wording_fill(arena, target->test_id, values));
    return arena_printf(arena, "the screen has no %s%s", target_describe(arena, target, values),
                        hint);
}

const char *target_advice_for_several(Arena *arena, const Screen *screen, const Pb__Target *target,
                                      const json_t *values)
{
    const GPtrArray *found = target_find(arena, screen, target, values);
    return arena_printf(arena, "%u elements match %s: %s", found->len,
                        target_describe(arena, target, values),
                        list_elements(arena, screen, found));
}
