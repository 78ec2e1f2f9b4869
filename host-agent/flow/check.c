#include "flow/check.h"

#include "flow/check_pattern.h"
#include "flow/page.h"
#include "flow/target.h"
#include "flow/target_advice.h"
#include "flow/target_authored.h"
#include "skill/pattern.h"
#include "skill/skill.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

enum { LONGEST_QUOTE = 200 }; /* bytes */

static const char *find_containing(const char *const *texts, int count, const char *phrase)
{
    for (int i = 0; i < count; i++) {
        if (text_contains(texts[i], phrase))
            return texts[i];
    }
    return NULL;
}

/* The first text on the page that has the words, or NULL. */
static const char *find_on_page(const Screen *screen, const char *text)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (text_contains(element->label, text))
            return element->label;
        if (!(element->state & ELEMENT_EDITABLE) && text_contains(element->value, text))
            return element->value;
    }
    /* The list is shortened for the model. These have the rest. */
    return find_containing(screen->texts, screen->text_count, text);
}

static const char *find_shown(const Screen *screen, const char *text)
{
    const char *found = find_on_page(screen, text);
    return found ? found : find_containing(screen->messages, screen->message_count, text);
}

bool check_is_shown(const Screen *screen, const char *text)
{
    return find_shown(screen, text) != NULL;
}

static const char *check_shows(Arena *arena, const char *text, const CheckContext *context)
{
    if (check_is_shown(context->screen, text))
        return NULL;
    return arena_printf(
        arena, "the screen does not show \"%s\"%s", text,
        context->is_strict ? target_advice_nearest_texts(arena, context->screen, text) : "");
}

static const char *describe_state(const Screen *screen, const ScreenElement *element,
                                  const char *wanted)
{
    if (text_is_one_of(wanted, "enabled|disabled"))
        return element->state & ELEMENT_DISABLED ? "disabled" : "enabled";
    return target_state(screen, element);
}

static const char *check_element(Arena *arena, const Pb__Sign *sign, const char *text,
                                 const CheckContext *context)
{
    const Screen *screen = context->screen;
    const Pb__Target *target = sign->target ? sign->target : context->target;
    const char *name = target_describe(arena, target, context->values);
    const GPtrArray *found = target_find(arena, screen, target, context->values);
    if (found->len == 0 && target->authored)
        return target_advice_for_none(arena, screen, target, context->values);
    if (found->len == 0)
        return arena_printf(arena, "the screen has no %s", name);
    for (guint i = 0; i < found->len; i++) {
        const ScreenElement *element = found->pdata[i];
        const char *value = element->whole_value ? element->whole_value : "";
        if (sign->kind == CHECK_KIND(VALUE) && !text_same(value, text, TEXT_SAME_CASE))
            return arena_printf(arena, "%s holds \"%s\" and not \"%s\"", name, value, text);
        if (sign->kind == CHECK_KIND(STATE) && !target_authored_has_state(screen, element, text)) {
            const char *state = describe_state(screen, element, text);
            return arena_printf(arena, "%s is %s", name,
                                state ? state : arena_printf(arena, "not %s", text));
        }
    }
    return NULL;
}

/* Why the screen cannot prove that something is missing from it, or NULL. */
static const char *find_unreadiness(const Screen *screen)
{
    if (screen->busy)
        return "still loading";
    return screen->count == 0 ? "empty" : NULL;
}

static const char *check_count(Arena *arena, const Pb__Sign *sign, const char *text,
                               const CheckContext *context)
{
    const Screen *screen = context->screen;
    const Pb__Target *target = sign->target ? sign->target : context->target;
    const char *name = target_describe(arena, target, context->values);
    guint64 wanted = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &wanted, NULL))
        return arena_printf(arena, "the count \"%s\" is not a whole number", text);
    const guint count = target_find(arena, screen, target, context->values)->len;
    if (count != wanted && count == 0 && target->authored)
        return arena_printf(arena, "the count should be %s, but %s", text,
                            target_advice_for_none(arena, screen, target, context->values));
    if (count != wanted)
        return arena_printf(arena, "the count of %s is %u and not %s", name, count, text);

    if (find_unreadiness(screen))
        return arena_printf(arena, "the screen is %s, so the count of %s may yet change",
                            find_unreadiness(screen), name);
    const bool needs_neighbours = target->beside || target->within || target->within_target;
    if (screen->omitted > 0 && (needs_neighbours || !target->authored))
        return arena_printf(arena, "the screen has too many elements to count each %s", name);
    return NULL;
}

static const char *quote_context(Arena *arena, const char *found, const char *text)
{
    if (text_same(found, text, TEXT_ANY_CASE))
        return "";
    return arena_printf(arena, ", in %s", screen_quote_short(arena, found, LONGEST_QUOTE));
}

/* Why it proves nothing that the screen lacks the text, or NULL. */
static const char *find_weak_absence(Arena *arena, const char *text, const Screen *screen)
{
    if (!*text_fold(arena, text))
        return "the text that should be gone is empty";
    if (find_unreadiness(screen))
        return arena_printf(arena, "the screen is %s, so it may yet show \"%s\"",
                            find_unreadiness(screen), text);
    return NULL;
}

static const char *check_hides(Arena *arena, const char *text, const CheckContext *context)
{
    const Screen *screen = context->screen;
    const char *found = find_shown(screen, text);
    if (found)
        return arena_printf(arena, "the screen shows \"%s\"%s", text,
                            context->is_strict ? quote_context(arena, found, text) : "");
    if (!context->is_strict)
        return NULL;
    return find_weak_absence(arena, text, screen);
}

/* Why scrolling could not show all of the page, or NULL. */
static const char *find_blind_spot(Arena *arena, const Screen *screen)
{
    if (page_has_dialog(screen))
        return "a dialog covers the page";
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].state & ELEMENT_UNREADABLE)
            return arena_printf(arena, "%s cannot be read",
                                screen_render_element(arena, &screen->elements[i]));
    }
    for (int i = 0; i < screen->omitted; i++) {
        if (screen->omitted_elements[i].state & (ELEMENT_SCROLLABLE | ELEMENT_UNREADABLE))
            return "the screen has too many elements to search each part";
    }
    return NULL;
}

/* A toast that has gone, such as "Deleted milk", is no part of the page. */
static const char *check_absent(Arena *arena, const char *text, const Screen *screen)
{
    const char *found = find_on_page(screen, text);
    if (found)
        return arena_printf(arena, "the page has \"%s\"%s", text,
                            quote_context(arena, found, text));
    const char *weakness = find_weak_absence(arena, text, screen);
    if (weakness)
        return weakness;
    const char *blind_spot = find_blind_spot(arena, screen);
    if (blind_spot)
        return arena_printf(arena, "%s, so \"%s\" may be there", blind_spot, text);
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

static bool is_on_page(Arena *arena, const char *template, const char *page,
                       const CheckContext *context)
{
    const char *wanted = wording_fill(arena, template, context->values);
    if (!pattern_has_wildcard(wanted))
        return page_fits(wanted, page) &&
               (!context->is_strict || has_same_numbers(arena, wanted, page));
    /* A wildcard that came in a variable's text is only text. */
    return page_fits(wanted, page) &&
           pattern_match(arena, template, context->values, page, TEXT_ANY_CASE);
}

static const char *check_page(Arena *arena, const char *template, const CheckContext *context)
{
    const char *page = page_name(arena, context->screen);
    if (is_on_page(arena, template, page, context))
        return NULL;
    return arena_printf(arena, "the page is \"%s\" and not \"%s\"", page,
                        wording_fill(arena, template, context->values));
}

static const char *check_one(Arena *arena, const Pb__Sign *sign, const CheckContext *context)
{
    const char *text = wording_fill(arena, sign->text, context->values);
    switch (sign->kind) {
    case CHECK_KIND(SHOWS):
        return check_shows(arena, text, context);
    case CHECK_KIND(HIDES):
        return check_hides(arena, text, context);
    case CHECK_KIND(ABSENT):
        return check_absent(arena, text, context->screen);
    case CHECK_KIND(MATCHES):
        return check_pattern_find_mismatch(arena, context->screen, sign->text, context->values);
    case CHECK_KIND(PAGE):
        return check_page(arena, sign->text, context);
    case CHECK_KIND(URL):
        return check_url_find_mismatch(arena, context->screen, sign->text, context->values);
    case CHECK_KIND(VALUE):
    case CHECK_KIND(STATE):
        return check_element(arena, sign, text, context);
    case CHECK_KIND(COUNT):
        return check_count(arena, sign, text, context);
    case CHECK_KIND(CHANGED):
        return context->has_changed ? NULL : "the screen did not change";
    case CHECK_KIND(ASK):
        return NULL; /* task/wait.c asks it */
    default:
        return "a check is of a kind that this version does not know";
    }
}

const char *checks_find_mismatch(Arena *arena, Pb__Sign *const *signs, size_t count,
                                 const CheckContext *context)
{
    const char *mismatch = NULL;
    for (size_t i = 0; i < count && !mismatch; i++) {
        if (context->is_strict || !skill_sign_takes_steps(signs[i]))
            mismatch = check_one(arena, signs[i], context);
    }
    return mismatch;
}
