#include "learn/parameters.h"

#include "flow/similar_items.h"
#include "flow/value_use.h"
#include "learn/anchor.h"
#include "learn/describe_target.h"
#include "learn/prune.h"
#include "screen/rect.h"
#include "skill/wording.h"

#include <string.h>

enum { LONGEST_FIELD_NAME = 24, MOST_NAME_WORDS = 3 };

/* These say what to do, and not what to do it to. As parameters, they would let a goal's opposite
 * replay. */
static const char polar_words[] =
    "on|off|up|down|in|out|more|less|yes|no|enable|enabled|disable|disabled|allow|deny|block|"
    "unblock|accept|decline|start|stop|open|close|show|hide|add|remove|mute|unmute|lock|unlock|"
    "dark|light|next|previous|always|never|public|private";

static bool is_quoted_at(const char *goal, const char *at, const char *value)
{
    gunichar before = at > goal ? g_utf8_get_char(g_utf8_prev_char(at)) : ' ';
    return at[strlen(value)] && g_utf8_strchr("\"'“‘„‚«»‹「『《", -1, before) &&
           g_utf8_strchr("\"'”’“‘«»›」』》", -1, g_utf8_get_char(at + strlen(value)));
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
    const Neighbour owner = describe_owner(step->before, element, goal);
    const char *value = NULL;
    if (owner.nearness < NEIGHBOUR_BEFORE && element->role == ROLE_BUTTON)
        value = picked_part(arena, goal, owner.label, true);
    if (!value)
        value =
            picked_part(arena, goal, element->label, is_among_like_items(step->before, element));
    return value;
}

/* The name of the record that the step's element belongs to. A switch is a setting of its own. */
static const char *record_value(Arena *arena, const char *goal, const RecordedStep *step)
{
    if (!step->element || step->element->role == ROLE_SWITCH)
        return NULL;
    const LearnContext context = {.arena = arena, .goal = goal};
    const Anchor anchor = anchor_find(&context, step->before, step->element);
    return anchor.names_record ? picked_part(arena, goal, anchor.text, true) : NULL;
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

/* "E-mail address:" as e_mail_address. NULL if the label is long, or is no name in ASCII. */
static const char *name_from_label(Arena *arena, const char *label)
{
    g_autofree char *ascii = g_str_to_ascii(label ? label : "", "C");
    g_auto(GStrv) words =
        g_regex_split_simple("[^A-Za-z0-9]+", g_strstrip(g_strdelimit(ascii, ":*?", ' ')), 0, 0);
    g_autofree char *joined = g_strjoinv("_", words);
    const char *name = arena_adopt(arena, g_ascii_strdown(joined, -1), g_free);
    if (strlen(name) > LONGEST_FIELD_NAME || g_strv_length(words) > MOST_NAME_WORDS)
        return NULL;
    return g_regex_match_simple("\\A(?!answer\\z)[a-z](\\w*[a-z0-9])?\\z", name, 0, 0) ? name
                                                                                       : NULL;
}

static const char *unused_name(Arena *arena, const char *stem, const json_t *taken)
{
    const char *name = stem;
    for (int number = 2; json_object_get(taken, name); number++)
        name = arena_printf(arena, "%s_%d", stem, number);
    return name;
}

const char *parameters_name_for(Arena *arena, const RecordedStep *step, const json_t *taken)
{
    const Parameter *input = tool_parameter_of_type(tool_find(step->tool), PARAMETER_INPUT, 0);
    if (!input)
        return unused_name(arena, "item", taken);
    const char *name = step->element ? name_from_label(arena, step->element->label) : NULL;
    if (!name && step->element && json_object_get(taken, input->name))
        name = name_from_label(arena, step->element->test_id);
    return unused_name(arena, name ? name : input->name, taken);
}

/* A value that the goal quotes varies there alone: in `Type "the" into the field`, once. */
const char *parameters_wording(Arena *arena, const char *goal, const json_t *values)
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

typedef struct {
    Arena *arena;
    const Lesson *lesson;
    const GPtrArray *route;
    json_t *known; /* the lesson's variables, and the parameters of the skill that it repairs */
    json_t *values;
} Proposal;

static const char *find_name(const json_t *values, const char *text)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        if (g_strcmp0(json_string_value(value), text) == 0)
            return name;
    }
    return NULL;
}

static bool is_parameter_name(const char *name)
{
    return name && g_regex_match_simple("\\A(?!answer\\z)[a-z][a-z0-9_]{0,31}\\z", name, 0, 0);
}

/* Keeps the value only if the goal can be read back from the wording that results. */
static void propose(Proposal *proposal, const char *value, const char *fallback_name)
{
    Arena *arena = proposal->arena;
    const Lesson *lesson = proposal->lesson;
    json_t *values = proposal->values;
    if (json_object_size(values) == SKILL_MOST_PARAMETERS || find_name(values, value))
        return;
    if (strstr(value, "{{") || text_same(value, lesson->fixed_value, TEXT_ANY_CASE) ||
        is_reworked(arena, proposal->route, value))
        return;
    const char *name = find_name(proposal->known, value);
    name = unused_name(arena, is_parameter_name(name) ? name : fallback_name, values);
    json_object_set_new(values, name, json_string(value));

    const char *wording = parameters_wording(arena, lesson->goal, values);
    const json_t *read_back = wording_match_known(arena, wording, lesson->goal, lesson->variables);
    if (!json_equal(read_back, values))
        json_object_del(values, name);
}

static void propose_from_step(Proposal *proposal, const RecordedStep *step)
{
    Arena *arena = proposal->arena;
    const char *goal = proposal->lesson->goal;
    const char *input = recorded_step_input(arena, step);
    const char *record = record_value(arena, goal, step);
    if (may_vary(goal, record))
        propose(proposal, record, "item");
    const char *value = input ? input : picked_value(arena, goal, step);
    if (may_vary(goal, value))
        propose(proposal, value, parameters_name_for(arena, step, proposal->values));
}

json_t *parameters_propose(Arena *arena, const GPtrArray *route, const Lesson *lesson)
{
    Proposal proposal = {arena, lesson, route, json_doc_adopt(arena, json_object()),
                         json_doc_adopt(arena, json_object())};
    /* A repair keeps the names that people pass to --set. */
    if (lesson->repairs)
        json_object_update(proposal.known, wording_match_known(arena, lesson->repairs->wording,
                                                               lesson->goal, lesson->variables));
    json_object_update_missing(proposal.known, (json_t *)lesson->variables);

    for (guint i = 0; i < route->len; i++)
        propose_from_step(&proposal, route->pdata[i]);
    const GPtrArray *quoted = wording_quoted_values(arena, lesson->goal);
    for (guint i = 0; i < quoted->len; i++)
        propose(&proposal, quoted->pdata[i], "item");
    const char *name;
    json_t *value;
    json_object_foreach(proposal.known, name, value)
    {
        if (text_contains_in_case(lesson->goal, json_string_value(value)))
            propose(&proposal, json_string_value(value), "item");
    }
    return proposal.values;
}

bool parameters_drop_unused(json_t *values, const Skill *skill)
{
    bool has_dropped = false;
    for (size_t i = 0; i < skill->n_parameters; i++) {
        if (!flow_acts_on_variable(skill, skill->parameters[i]->name))
            has_dropped |= json_object_del(values, skill->parameters[i]->name) == 0;
    }
    return has_dropped;
}
