#include "flow/check.h"

#include "flow/page.h"
#include "flow/target.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

static bool any_contains(const char *const *texts, int count, const char *phrase)
{
    for (int i = 0; i < count; i++) {
        if (text_contains(texts[i], phrase))
            return true;
    }
    return false;
}

bool check_is_shown(const Screen *screen, const char *text)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (text_contains(element->label, text))
            return true;
        if (!(element->state & ELEMENT_EDITABLE) && text_contains(element->value, text))
            return true;
    }
    /* The list is shortened for the model. These have the rest. */
    return any_contains(screen->texts, screen->text_count, text) ||
           any_contains(screen->messages, screen->message_count, text);
}

static const char *check_element(Arena *arena, const Pb__Sign *sign, const char *text,
                                 const CheckContext *context)
{
    const Pb__Target *target = sign->target ? sign->target : context->target;
    const char *name = target_describe(arena, target, context->values);
    const GPtrArray *found = target_find(arena, context->screen, target, context->values);
    if (found->len == 0)
        return arena_printf(arena, "the screen has no %s", name);
    for (guint i = 0; i < found->len; i++) {
        const ScreenElement *element = found->pdata[i];
        const char *state = target_state(context->screen, element);
        const char *value = element->whole_value ? element->whole_value : "";
        if (sign->kind == CHECK_KIND(STATE) && g_strcmp0(state, text) != 0)
            return arena_printf(arena, "%s is %s", name,
                                state ? state : arena_printf(arena, "not %s", text));
        if (sign->kind == CHECK_KIND(VALUE) && !text_same(value, text, TEXT_SAME_CASE))
            return arena_printf(arena, "%s holds \"%s\" and not \"%s\"", name, value, text);
    }
    return NULL;
}

static const char *check_hides(Arena *arena, const char *text, const CheckContext *context)
{
    const Screen *screen = context->screen;
    if (check_is_shown(screen, text))
        return arena_printf(arena, "the screen shows \"%s\"", text);
    if (context->is_strict && (screen->busy || screen->count == 0))
        return arena_printf(arena, "the screen is %s, so it may yet show \"%s\"",
                            screen->busy ? "still loading" : "empty", text);
    return NULL;
}

/* The numbers in a page's own name, such as "2 3 " for "Step 2 of 3". */
static const char *page_numbers(Arena *arena, const char *name, bool with_counts)
{
    g_autoptr(GRegex) token = g_regex_new(" \\[dialog: .*|\\(\\d+\\+?\\)|\\d+", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *numbers = arena_string(arena);
    for (g_regex_match(token, name, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 0);
        if (*found != ' ' && (with_counts || *found != '('))
            g_string_append_printf(numbers, "%s ", found);
    }
    return numbers->str;
}

/* A count in brackets, as in "Inbox (3)", matters only if `wanted` has one. */
static bool has_same_numbers(Arena *arena, const char *wanted, const char *page)
{
    const char *numbers = page_numbers(arena, wanted, true);
    return g_str_equal(numbers, page_numbers(arena, page, strchr(numbers, '(') != NULL));
}

static const char *check_page(Arena *arena, const char *wanted, const CheckContext *context)
{
    const char *page = page_name(arena, context->screen);
    const bool has_wildcard = strstr(wanted, "{{") != NULL;
    const bool numbers_count = context->is_strict && !has_wildcard;
    if (page_fits(wanted, page) && (!numbers_count || has_same_numbers(arena, wanted, page)))
        return NULL;
    return arena_printf(arena, "the page is \"%s\" and not \"%s\"", page, wanted);
}

static const char *check_one(Arena *arena, const Pb__Sign *sign, const CheckContext *context)
{
    const char *text = wording_fill(arena, sign->text, context->values);
    switch (sign->kind) {
    case CHECK_KIND(SHOWS):
        if (check_is_shown(context->screen, text))
            return NULL;
        return arena_printf(arena, "the screen does not show \"%s\"", text);
    case CHECK_KIND(HIDES):
        return check_hides(arena, text, context);
    case CHECK_KIND(PAGE):
        return check_page(arena, text, context);
    case CHECK_KIND(CHANGED):
        return context->has_changed ? NULL : "the screen did not change";
    default:
        return check_element(arena, sign, text, context);
    }
}

const char *checks_find_mismatch(Arena *arena, Pb__Sign *const *signs, size_t count,
                                 const CheckContext *context)
{
    const char *mismatch = NULL;
    for (size_t i = 0; i < count && !mismatch; i++)
        mismatch = check_one(arena, signs[i], context);
    return mismatch;
}
