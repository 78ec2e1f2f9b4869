#include "flow/page.h"

#include "base/text.h"
#include "skill/pattern.h"
#include "text_match/text_match.h"

#include <string.h>

#define DIALOG_MARK " [dialog: "
#define ANY_QUESTION DIALOG_MARK "*]"

enum { MOST_PROMPT_ELEMENTS = 7, LONGEST_QUESTION = 120 };

static const char dialog_answers[] = "ok|cancel|yes|no|allow|deny|don't allow|not now|later|"
                                     "no thanks|dismiss|got it";
static const char close_labels[] = "close|dismiss|x|×|✕";

Pb__Platform page_platform(const Screen *screen)
{
    static const Pb__Platform platforms[] = {
        [SCREEN_ANDROID] = PB__PLATFORM__PLATFORM_ANDROID,
        [SCREEN_IOS] = PB__PLATFORM__PLATFORM_IOS,
        [SCREEN_WEB] = PB__PLATFORM__PLATFORM_WEB,
    };
    return platforms[screen->kind];
}

/* Without the port, which changes whenever a development server starts. */
const char *page_app(Arena *arena, const Screen *screen)
{
    if (!screen->app || screen->kind != SCREEN_WEB)
        return arena_strdup(arena, screen->app ? screen->app : "");
    g_autofree char *host = NULL;
    g_uri_split(screen->app, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, &host,
                NULL, NULL, NULL, NULL, NULL);
    return arena_strdup(arena, host ? host : "");
}

/* Android lists only a dialog's own window, and does not mark it as a dialog. */
static bool is_native_prompt(const Screen *screen)
{
    bool has_answer = false;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        has_answer |=
            element->role == ROLE_BUTTON && text_is_one_of(element->label, dialog_answers);
    }
    return has_answer && screen->kind != SCREEN_WEB && screen->count <= MOST_PROMPT_ELEMENTS;
}

/* The index from which the topmost dialog's elements are listed; -1 if there is none. */
static int find_dialog(const Screen *screen)
{
    for (int i = screen->count - 1; i >= 0; i--) {
        if (screen->elements[i].role == ROLE_DIALOG)
            return i;
    }
    return is_native_prompt(screen) ? 0 : -1;
}

bool page_has_dialog(const Screen *screen)
{
    return find_dialog(screen) >= 0;
}

/* A title such as "Warning" says little, so the text after it counts too. */
static const char *read_question(Arena *arena, const Screen *screen, int start)
{
    GString *question = arena_string(arena);
    for (int i = start, texts = 0; i < screen->count && texts < 2; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (element->label && (element->role & (ROLE_DIALOG | ROLE_HEADING | ROLE_TEXT)) &&
            !g_str_equal(question->str, element->label))
            g_string_append_printf(question, "%s%s", texts++ ? " " : "", element->label);
    }
    return text_shorten(arena, question->str, LONGEST_QUESTION, "…");
}

const char *page_name(Arena *arena, const Screen *screen)
{
    int dialog = find_dialog(screen);
    if (dialog < 0)
        return arena_strdup(arena, screen->page);
    return arena_printf(arena, "%s" DIALOG_MARK "%s]", screen->page,
                        read_question(arena, screen, dialog));
}

const char *page_for(Arena *arena, const Screen *screen, const ScreenElement *element)
{
    if (element && text_is_one_of(element->label, close_labels) && page_has_dialog(screen))
        return arena_printf(arena, "%s" ANY_QUESTION, screen->page);
    return page_name(arena, screen);
}

/* The page's own name, folded, without a count in brackets, and with 0 for each other number. */
static const char *outline(Arena *arena, const char *name, const char *question)
{
    const char *folded = text_fold(arena, arena_copy(arena, name, (size_t)(question - name)));
    g_auto(GStrv) around_counts = g_regex_split_simple(" ?\\([0-9]+\\+?\\)", folded, 0, 0);
    g_autofree char *uncounted = g_strstrip(g_strjoinv("", around_counts));
    GString *text = arena_string(arena);
    for (const char *at = uncounted; *at; at += MAX(strspn(at, G_CSET_DIGITS), 1))
        g_string_append_c(text, g_ascii_isdigit(*at) ? '0' : *at);
    return text->str;
}

static const char *question_of(const char *name)
{
    const char *mark = strstr(name, DIALOG_MARK);
    return mark ? mark : name + strlen(name);
}

bool page_fits(const char *wanted, const char *name)
{
    const char *wanted_question = question_of(wanted), *question = question_of(name);
    g_autoptr(Arena) arena = arena_new();
    if (pattern_has_wildcard(wanted)) {
        bool agree_on_dialog = !*wanted_question == !*question;
        return agree_on_dialog && pattern_match(arena, wanted, NULL, name, TEXT_ANY_CASE);
    }
    if (!g_str_equal(outline(arena, wanted, wanted_question), outline(arena, name, question)))
        return false;
    if (g_str_equal(wanted_question, ANY_QUESTION))
        return *question != '\0';
    return text_same(wanted_question, question, TEXT_ANY_CASE);
}

bool page_fits_goal(const char *wanted, const char *name, const char *goal)
{
    /* Each number, with any letters that are joined to it, as in "INV1042". */
    g_auto(GStrv) words = g_regex_split_simple("\\([0-9]+\\+?\\)|[^0-9A-Za-z]", wanted, 0, 0);
    for (char **word = words; *word; word++) {
        if (strpbrk(*word, G_CSET_DIGITS) && text_contains(goal, *word) &&
            text_contains(wanted, *word) && !text_contains(name, *word))
            return false;
    }
    return page_fits(wanted, name);
}
