#include "flow/page.h"

#include "base/text.h"
#include "flow/mention.h"

#include <string.h>

#define DIALOG_MARK " [dialog: "
#define ANY_QUESTION DIALOG_MARK "*]"

enum { MOST_PROMPT_ELEMENTS = 7, LONGEST_QUESTION = 120 };

static const char answers[] = "|ok|cancel|yes|no|allow|deny|don't allow|don’t allow|not now|later|"
                              "no thanks|dismiss|got it|";
static const char closers[] = "|close|dismiss|x|×|✕|";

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

/* Android's source of a dialog is that window alone, and nothing in it says that it is one. */
static bool is_native_prompt(const Screen *screen)
{
    bool has_answer = false;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        has_answer |= element->role == ROLE_BUTTON && mention_is_listed(answers, element->label);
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
    return dialog < 0 ? arena_strdup(arena, screen->page)
                      : arena_printf(arena, "%s" DIALOG_MARK "%s]", screen->page,
                                     read_question(arena, screen, dialog));
}

const char *page_for(Arena *arena, const Screen *screen, const ScreenElement *element)
{
    return element && mention_is_listed(closers, element->label) && page_has_dialog(screen)
               ? arena_printf(arena, "%s" ANY_QUESTION, screen->page)
               : page_name(arena, screen);
}

/* In lower case, without a count in brackets, and with 0 for each other number. */
static char *outline(const char *name, const char *question)
{
    g_autofree char *folded = g_utf8_casefold(name, question - name);
    g_auto(GStrv) around_counts = g_regex_split_simple(" ?\\([0-9]+\\+?\\)", folded, 0, 0);
    g_autofree char *uncounted = g_strstrip(g_strjoinv("", around_counts));
    GString *text = g_string_new(NULL);
    for (const char *at = uncounted; *at; at += MAX(strspn(at, G_CSET_DIGITS), 1))
        g_string_append_c(text, g_ascii_isdigit(*at) ? '0' : *at);
    return g_string_free(text, FALSE);
}

static const char *question_of(const char *name)
{
    const char *mark = strstr(name, DIALOG_MARK);
    return mark ? mark : name + strlen(name);
}

bool page_fits(const char *wanted, const char *name)
{
    const char *wanted_question = question_of(wanted), *question = question_of(name);
    g_autofree char *wanted_outline = outline(wanted, wanted_question);
    g_autofree char *name_outline = outline(name, question);
    g_autofree char *folded_wanted = g_utf8_casefold(wanted_question, -1);
    g_autofree char *folded = g_utf8_casefold(question, -1);
    return g_str_equal(wanted_outline, name_outline) &&
           (g_str_equal(folded_wanted, folded) ||
            (g_str_equal(wanted_question, ANY_QUESTION) && *question));
}

bool page_fits_goal(const char *wanted, const char *name, const char *goal)
{
    g_auto(GStrv) numbers = g_regex_split_simple("\\([0-9]+\\+?\\)|[^0-9]", wanted, 0, 0);
    for (char **number = numbers; *number; number++) {
        if (mention_is_exact(goal, *number) && mention_is_exact(wanted, *number) &&
            !mention_is_exact(name, *number))
            return false;
    }
    return page_fits(wanted, name);
}
