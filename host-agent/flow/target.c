#include "flow/target.h"

#include "screen/rect.h"
#include "screen/words.h"
#include "screen_diff/neighbour.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

/* A target with its parameters filled in. A part list is NULL where anything will do. */
typedef struct {
    const char *role;
    char **label, **beside;
    TextCase sensitivity;
} Wanted;

char **target_parts(Arena *arena, const char *label)
{
    return arena_adopt(arena, g_strsplit(label ? label : "", TARGET_PART_MARK, -1),
                       (GDestroyNotify)g_strfreev);
}

static bool label_fits(char **wanted, const char *label, TextCase sensitivity)
{
    g_auto(GStrv) parts = g_strsplit(label ? label : "", TARGET_PART_MARK, -1);
    if (!wanted[0])
        return !label;
    for (int i = 0; wanted[i]; i++) {
        /* A last * is a key's label, as on a calculator. */
        bool is_free = g_str_equal(wanted[i], "*") && wanted[i + 1];
        if (!parts[i] || !(is_free || text_same(wanted[i], parts[i], sensitivity)))
            return false;
    }
    return true;
}

static bool is_beside(const Wanted *wanted, const Screen *screen, const ScreenElement *element)
{
    Neighbour neighbour = neighbour_of(screen, element);
    for (int distance = 1; !label_fits(wanted->beside, neighbour.label, wanted->sensitivity);
         distance++) {
        neighbour = neighbour_leading(screen, element, distance);
        if (neighbour.nearness != NEIGHBOUR_IN_LINE)
            return false;
    }
    return true;
}

static bool fits(const Wanted *wanted, const Screen *screen, const ScreenElement *element)
{
    return (!*wanted->role || role_from_name(wanted->role) == element->role) &&
           (!wanted->label || label_fits(wanted->label, element->label, wanted->sensitivity)) &&
           (!wanted->beside || is_beside(wanted, screen, element));
}

/* With no role given, a control is meant rather than the text that repeats its name. */
static GPtrArray *find_all(Arena *arena, const Screen *screen, const Wanted *wanted)
{
    GPtrArray *controls = arena_list(arena), *texts = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (fits(wanted, screen, element))
            g_ptr_array_add((element->role & (ROLE_TEXT | ROLE_HEADING)) ? texts : controls,
                            (void *)element);
    }
    return controls->len > 0 ? controls : texts;
}

/* A screen's labels have their white space folded. */
static char **fill_parts(Arena *arena, const char *template, const json_t *values)
{
    return template ? target_parts(arena, words_fold(arena, wording_fill(arena, template, values)))
                    : NULL;
}

GPtrArray *target_find(Arena *arena, const Screen *screen, const Pb__Target *target,
                       const json_t *values)
{
    Wanted wanted = {target->role, fill_parts(arena, target->label, values),
                     fill_parts(arena, target->beside, values), TEXT_SAME_CASE};
    GPtrArray *found = find_all(arena, screen, &wanted);
    if (found->len > 0 || !target_varies(target))
        return found;
    /* A goal may write a name in another case than the app does. */
    wanted.sensitivity = TEXT_ANY_CASE;
    return find_all(arena, screen, &wanted);
}

static const char *own_state(const ScreenElement *element)
{
    static const struct {
        ElementState bit;
        const char *name;
    } states[] = {
        {ELEMENT_CHECKED, "on"},        {ELEMENT_UNCHECKED, "off"},
        {ELEMENT_EXPANDED, "expanded"}, {ELEMENT_COLLAPSED, "collapsed"},
        {ELEMENT_PASSWORD, "password"}, {ELEMENT_SELECTED, "selected"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        if (element->state & states[i].bit)
            return states[i].name;
    }
    return NULL;
}

const char *target_state(const Screen *screen, const ScreenElement *element)
{
    if (own_state(element))
        return own_state(element);
    const char *state = NULL;
    int count = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        bool belongs = rect_encloses(element->rect, other->rect) ||
                       (element->label && g_strcmp0(element->label, other->label) == 0 &&
                        rect_shares_line(element->rect, other->rect));
        if (belongs && (other->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED))) {
            state = own_state(other);
            count++;
        }
    }
    return count == 1 ? state : NULL;
}

const char *target_describe(Arena *arena, const Pb__Target *target, const json_t *values)
{
    GString *text = g_string_append(arena_string(arena), *target->role ? target->role : "element");
    if (target->label)
        g_string_append_printf(text, " \"%s\"", wording_fill(arena, target->label, values));
    if (target->beside)
        g_string_append_printf(text, " beside \"%s\"", wording_fill(arena, target->beside, values));
    return text->str;
}

bool target_varies(const Pb__Target *target)
{
    g_autoptr(Arena) arena = arena_new();
    return wording_names(arena, target->label)->len + wording_names(arena, target->beside)->len > 0;
}
