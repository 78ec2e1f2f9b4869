#include "learn/parameters.h"

#include "flow/target.h"
#include "learn/describe_target.h"
#include "learn/prune.h"
#include "screen/rect.h"
#include "skill/wording.h"
#include "text_match/text_match.h"
#include "tools/catalog.h"

#include <string.h>

enum { LONGEST_FIELD_NAME = 20 };

/* These say what to do, and not what to do it to. As parameters, they would let a goal's opposite
 * replay. */
static const char polar_words[] =
    "on|off|up|down|in|out|more|less|yes|no|enable|enabled|disable|disabled|allow|deny|block|"
    "unblock|accept|decline|start|stop|open|close|show|hide|add|remove|mute|unmute|lock|unlock|"
    "dark|light|next|previous|always|never|public|private";

static bool is_quoted_at(const char *goal, const char *at, const char *value)
{
    gunichar before = at > goal ? g_utf8_get_char(g_utf8_prev_char(at)) : ' ';
    return at[strlen(value)] && g_utf8_strchr("\"'“‘", -1, before) &&
           g_utf8_strchr("\"'”’", -1, g_utf8_get_char(at + strlen(value)));
}

static bool is_quoted(const char *goal, const char *value)
{
    for (const char *at = goal; *value && (at = strstr(at, value)); at++) {
        if (is_quoted_at(goal, at, value))
            return true;
    }
    return false;
}

/* A goal's first word is its verb. */
static bool may_vary(const char *goal, const char *value)
{
    return value && !strstr(value, "{{") &&
           (is_quoted(goal, value) ||
            (text_contains_in_case(goal, value) && !g_str_has_prefix(goal, value) &&
             !text_is_one_of(value, polar_words)));
}

/* Switches stand in a column too, but each is a setting of its own, on a page of its own. */
static bool is_among_like_items(const Screen *screen, const ScreenElement *element)
{
    bool is_among = (element->role & (ROLE_RADIO | ROLE_OPTION | ROLE_CHECKBOX));
    bool is_switch = !is_among && target_state(screen, element);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (other == element || other->role != element->role)
            continue;
        if (g_strcmp0(other->label, element->label) == 0)
            return false; /* its label is not what picked it */
        is_among |=
            other->rect.x == element->rect.x || rect_shares_line(other->rect, element->rect);
    }
    return is_among && !is_switch;
}

/* As in "Please archive it", where Archive is a button. */
static bool is_verb(Arena *arena, const char *goal, const char *word)
{
    const char *const leads[] = {"please", "and", "then", "you", "want to", "need to", "like to"};
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++) {
        if (text_contains(goal, arena_printf(arena, "%s %s", leads[i], word)))
            return true;
    }
    return false;
}

static const char *picked_part(Arena *arena, const char *goal, const char *label, bool is_listed)
{
    for (char **part = target_parts(arena, label); *part; part++) {
        const char *value = text_spelling(arena, goal, *part);
        if (may_vary(goal, value) &&
            (is_quoted(goal, value) || (is_listed && !is_verb(arena, goal, value))))
            return value;
    }
    return NULL;
}

/* The item that the step's element is, or else the one that it belongs to. */
static const char *picked_value(Arena *arena, const char *goal, const RecordedStep *step)
{
    const ScreenElement *element = step->element;
    if (!element || (element->state & ELEMENT_EDITABLE))
        return NULL;
    Neighbour neighbour = describe_owner(step->before, element, goal);
    const char *owner = neighbour.nearness < NEIGHBOUR_BEFORE && element->role == ROLE_BUTTON
                            ? picked_part(arena, goal, neighbour.label, true)
                            : NULL;
    return owner ? owner
                 : picked_part(arena, goal, element->label,
                               is_among_like_items(step->before, element));
}

/* Whether the value went into some other text in a way that filling it in would not repeat. */
static bool is_reworked(Arena *arena, const GPtrArray *route, const char *value)
{
    for (guint i = 0; i < route->len; i++) {
        const RecordedStep *step = route->pdata[i];
        const char *url = json_doc_text(step->arguments, "url");
        const char *input = recorded_step_input(arena, step);
        if (text_contains(url, value) ||
            (text_contains(input, value) && !text_contains_in_case(input, value)))
            return true;
    }
    return false;
}

/* A field's own short name, or else the kind of value, and a number if that is taken. */
static const char *name_for(Arena *arena, const RecordedStep *step, const json_t *values)
{
    const Parameter *input = tool_parameter_of_type(tool_find(step->tool), PARAMETER_INPUT, 0);
    bool has_input = input && json_object_get(step->arguments, input->name);
    const char *kind = has_input ? input->name : "item";
    const char *label = has_input && step->element ? step->element->label : NULL;
    if (label && strlen(label) <= LONGEST_FIELD_NAME &&
        g_regex_match_simple("\\A(?!answer\\z)[a-z]+( [a-z]+)?\\z", label, G_REGEX_CASELESS, 0))
        kind = g_strdelimit(arena_adopt(arena, g_ascii_strdown(label, -1), g_free), " ", '_');
    const char *name = kind;
    for (int number = 2; json_object_get(values, name); number++)
        name = arena_printf(arena, "%s_%d", kind, number);
    return name;
}

/* A value that the goal quotes varies there alone: in `Type "the" into the field`, once. */
static const char *make_wording(Arena *arena, const char *goal, const json_t *values)
{
    json_t *bare = json_doc_adopt(arena, json_object());
    GString *wording = g_string_append(arena_string(arena), goal);
    const char *name;
    json_t *entry;
    json_object_foreach((json_t *)values, name, entry)
    {
        const char *value = json_string_value(entry);
        const char *mark = arena_printf(arena, "{{%s}}", name);
        if (!is_quoted(goal, value))
            json_object_set(bare, name, entry);
        for (const char *at = wording->str; (at = strstr(at, value)); at++) {
            gssize place = at - wording->str;
            if (!is_quoted_at(wording->str, at, value))
                continue;
            g_string_insert(g_string_erase(wording, place, (gssize)strlen(value)), place, mark);
            at = wording->str + place + strlen(mark);
        }
    }
    return wording_from_text(arena, wording->str, bare);
}

/* Keeps the value only if the goal can be read back from the wording that results. */
static void try_value(json_t *values, Arena *arena, const char *goal, const char *name,
                      const char *value)
{
    json_object_set_new(values, name, json_string(value));
    if (!json_equal(wording_match(arena, make_wording(arena, goal, values), goal), values))
        json_object_del(values, name);
}

static json_t *find_values(Arena *arena, const GPtrArray *route, const Lesson *lesson)
{
    json_t *values = json_doc_adopt(arena, json_object());
    if (lesson->picks_are_fixed)
        return values;
    for (guint i = 0; i < route->len && json_object_size(values) < SKILL_MOST_PARAMETERS; i++) {
        const RecordedStep *step = route->pdata[i];
        const char *value = recorded_step_input(arena, step);
        if (!value)
            value = picked_value(arena, lesson->goal, step);
        if (may_vary(lesson->goal, value) && !is_reworked(arena, route, value))
            try_value(values, arena, lesson->goal, name_for(arena, step, values), value);
    }
    return values;
}

void parameters_learn(Skill *skill, Arena *arena, const GPtrArray *route, const Lesson *lesson)
{
    const json_t *values = find_values(arena, route, lesson);
    skill->wording = make_wording(arena, lesson->goal, values);

    /* A repair keeps the names that people pass to --set. */
    const char *earlier = lesson->repairs ? lesson->repairs->wording : NULL;
    const json_t *renamed = earlier ? wording_match(arena, earlier, lesson->goal) : NULL;
    if (renamed &&
        g_str_equal(wording_shape(arena, earlier), wording_shape(arena, skill->wording))) {
        skill->wording = earlier;
        values = renamed;
    }
    skill_set_examples(skill, arena, values);
}
