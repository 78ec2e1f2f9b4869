#include "device/dialog_buttons.h"

typedef enum { MEANS_UNKNOWN, MEANS_ACCEPT, MEANS_REFUSE } Meaning;

typedef struct {
    const char *pattern; /* for a whole text, in any case */
    Meaning meaning;
} Rule;

/* In each table, the first match counts, and an earlier row's button is preferred. */

/* These are the same in every language. */
static const Rule permission_ids[] = {
    {".*:id/permission_allow_(foreground_only_|all_|always_)?button", MEANS_ACCEPT},
    {".*:id/permission_allow_one_time_button", MEANS_ACCEPT},
    {".*:id/permission_(deny|no_upgrade|dont_allow)_\\w*button", MEANS_REFUSE},
    {0},
};

/* English, German, Spanish, French, Chinese and Japanese. */
static const Rule labels[] = {
    {"don.t allow|ask app not to track|deny|keep current selection|keep only while using|"
     "nicht erlauben|no permitir|ne pas autoriser|refuser|不允许|許可しない",
     MEANS_REFUSE},
    {"cancel|abbrechen|cancelar|annuler|取消|キャンセル", MEANS_REFUSE},
    {"no|no,? thanks|not now|(maybe )?later|decline|close|dismiss|nein|non|否|いいえ",
     MEANS_REFUSE},
    {"allow|allow while using( the)? app|allow full access|allow access to all photos|"
     "(change to )?always allow|erlauben|permitir|autoriser|允许|許可",
     MEANS_ACCEPT},
    {"allow once", MEANS_ACCEPT},
    {"ok|yes|accept|confirm|continue|ja|aceptar|sí|oui|好|确定|はい", MEANS_ACCEPT},
    {0},
};

/* An AlertDialog's positive and negative buttons. Some apps swap them, so a label counts first. */
static const Rule alert_ids[] = {
    {"android:id/button1", MEANS_ACCEPT},
    {"android:id/button2", MEANS_REFUSE},
    {0},
};

/* A label that is unknown, but is no way to say yes. */
#define NEGATION ".*\\b(no|not|never|don.t|later|skip|keep|deny|reject|block|nicht|nie|pas)\\b.*"
/* The one button of an alert that only informs. */
#define ACKNOWLEDGEMENT "ok|close|dismiss|done|got it|aceptar|好|确定"

typedef struct {
    Meaning meaning;
    int rank; /* lower is better */
} Reading;

static bool matches(const char *pattern, const char *text)
{
    g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", pattern);
    return text && g_regex_match_simple(whole, text, G_REGEX_CASELESS, 0);
}

bool dialog_is_android_button(const char *id)
{
    return matches("android:id/button\\d|.*:id/permission_\\w+_button", id);
}

static Reading read_button(const DialogButton *button)
{
    const Rule *const tables[] = {permission_ids, labels, alert_ids};
    const char *const texts[] = {button->id, button->label, button->id};
    int rank = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const Rule *rule = tables[i]; rule->pattern; rule++, rank++) {
            if (matches(rule->pattern, texts[i]))
                return (Reading){rule->meaning, rank};
        }
    }
    return (Reading){MEANS_UNKNOWN, rank};
}

static int find_best(const DialogButton *buttons, int count, Meaning wanted)
{
    int best = -1, best_rank = G_MAXINT;
    for (int i = 0; i < count; i++) {
        const Reading reading = read_button(&buttons[i]);
        if (reading.meaning == wanted && reading.rank < best_rank) {
            best = i;
            best_rank = reading.rank;
        }
    }
    return best;
}

/* The one button that does something, such as "Delete", by itself or beside one that refuses. */
static int find_only_action(const DialogButton *buttons, int count)
{
    const int refusal = find_best(buttons, count, MEANS_REFUSE);
    if (count != (refusal < 0 ? 1 : 2))
        return -1;
    const int other = refusal == 0 ? 1 : 0;
    if (read_button(&buttons[other]).meaning == MEANS_REFUSE)
        return -1;
    return matches(NEGATION, buttons[other].label) ? -1 : other;
}

int dialog_choose_button(const DialogButton *buttons, int count, bool accept)
{
    if (count == 1 && matches(ACKNOWLEDGEMENT, buttons[0].label))
        return 0;
    const int named = find_best(buttons, count, accept ? MEANS_ACCEPT : MEANS_REFUSE);
    if (named >= 0 || !accept)
        return named;
    return find_only_action(buttons, count);
}
