#include "screen/xml_mend.h"

#include "screen/words.h"

#include <string.h>

enum {
    /* Keeps the look past a '>' from making the cost quadratic. */
    LOOK_AHEAD = 64,
    REPLACEMENT = 0xFFFD,
};

static const char SPACE[] = " \t\r\n";

typedef struct {
    const char *at;
    GString *out;
    GHashTable *names; /* of the current tag's attributes */
} Mending;

static size_t name_length(const char *at)
{
    size_t length = 0;
    if (g_ascii_isalpha(*at) || *at == '_') {
        while (g_ascii_isalnum(at[length]) || (at[length] && strchr("_-.:", at[length])))
            length++;
    }
    return length;
}

/* The opening quote of the attribute that follows white space at `at`, or NULL. */
static const char *next_attribute(const char *at)
{
    const char *name = at + strspn(at, SPACE);
    const char *sign = name + name_length(name);
    if (name == at || sign == name)
        return NULL;
    sign += strspn(sign, SPACE);
    if (*sign != '=')
        return NULL;
    const char *quote = sign + 1 + strspn(sign + 1, SPACE);
    return *quote == '"' || *quote == '\'' ? quote : NULL;
}

/* Past the ">" or "/>" that ends a tag at `at`, or NULL. One that a quote follows sooner than a tag
 * does is part of a text. */
static const char *tag_end(const char *at)
{
    at += strspn(at, SPACE);
    at += *at == '/';
    if (*at++ != '>')
        return NULL;
    for (int i = 0; i < LOOK_AHEAD && at[i] && at[i] != '<'; i++) {
        if (at[i] == '"')
            return NULL;
    }
    return at;
}

/* Reads "&#10;" or "&#xA;". Returns its end, or NULL. */
static const char *read_reference(const char *at, gunichar *c)
{
    if (!g_str_has_prefix(at, "&#"))
        return NULL;
    bool hex = at[2] == 'x' || at[2] == 'X';
    const char *digits = at + 2 + hex;
    char *end = NULL;
    guint64 value = g_ascii_isxdigit(*digits) ? g_ascii_strtoull(digits, &end, hex ? 16 : 10) : 0;
    *c = (gunichar)MIN(value, G_MAXINT32);
    return end && *end == ';' ? end + 1 : NULL;
}

static bool is_xml_character(gunichar c)
{
    bool is_space = c == '\t' || c == '\n' || c == '\r';
    return is_space || (c >= ' ' && c != 0xFFFE && c != 0xFFFF && g_unichar_validate(c));
}

static const char *mend_ampersand(GString *out, const char *at)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        if (g_str_has_prefix(at, entities[i])) {
            g_string_append(out, entities[i]);
            return at + strlen(entities[i]);
        }
    }
    gunichar c = 0;
    gunichar second = 0;
    const char *end = read_reference(at, &c);
    if (!end) {
        g_string_append(out, "&amp;");
        return at + 1;
    }
    const char *pair_end = read_reference(end, &second);
    if (pair_end && words_join_surrogates(&c, second))
        end = pair_end;
    g_string_append_printf(out, "&#%u;", is_xml_character(c) ? c : REPLACEMENT);
    return end;
}

/* Copies what lies before `end` as the content of a quoted value. */
static void mend_text(Mending *mending, const char *end)
{
    while (mending->at < end) {
        gunichar c = g_utf8_get_char(mending->at);
        if (c == '&') {
            mending->at = mend_ampersand(mending->out, mending->at);
            continue;
        }
        if (c == '<' || c == '"')
            g_string_append(mending->out, c == '<' ? "&lt;" : "&quot;");
        else
            g_string_append_unichar(mending->out, is_xml_character(c) ? c : REPLACEMENT);
        mending->at = g_utf8_next_char(mending->at);
    }
}

/* Drops what lies before `end`, but for its line breaks. */
static void skip(Mending *mending, const char *end)
{
    for (; mending->at < end; mending->at++) {
        if (*mending->at == '\n' || *mending->at == '\r')
            g_string_append_c(mending->out, *mending->at);
    }
}

/* Past `mark`, or at the end of the text. */
static const char *past(const char *at, const char *mark)
{
    while (*at && (*at != *mark || !g_str_has_prefix(at, mark)))
        at++;
    return *at ? at + strlen(mark) : at;
}

static const char *name_end(const char *at)
{
    while (*at && !next_attribute(at) && !tag_end(at))
        at += MAX(strspn(at, SPACE), 1);
    return at;
}

/* After a tag's last value, the next quote opens another. After the last value of some markup that
 * a text holds, the next one closes that text. */
static bool closes_value(const char *quote)
{
    if (next_attribute(quote + 1))
        return true;
    if (!tag_end(quote + 1))
        return false;
    const char *next = strchr(quote + 1, *quote);
    while (next && strchr(SPACE, next[-1]))
        next--;
    return !next || next[-1] == '=';
}

static const char *value_end(const char *quote)
{
    const char *at = quote + 1;
    while (*at && !(*at == *quote && closes_value(at)))
        at++;
    return at;
}

static void mend_attribute(Mending *mending, const char *quote)
{
    const char *name = mending->at + strspn(mending->at, SPACE);
    const char *end = value_end(quote);
    char *key = g_strndup(name, name_length(name));
    if (g_hash_table_add(mending->names, key)) {
        skip(mending, quote + 1);
        g_string_append(g_string_append_c(mending->out, ' '), key);
        g_string_append(mending->out, "=\"");
        mend_text(mending, end);
        g_string_append_c(mending->out, '"');
    }
    skip(mending, *end ? end + 1 : end);
}

static void mend_start_tag(Mending *mending)
{
    /* No attribute that is kept has a name that starts with a colon. */
    g_string_append(mending->out, "<" XML_MENDED " :name=\"");
    mend_text(mending, name_end(++mending->at));
    g_string_append_c(mending->out, '"');

    g_hash_table_remove_all(mending->names);
    for (const char *quote; (quote = next_attribute(mending->at));)
        mend_attribute(mending, quote);

    const char *end = tag_end(mending->at);
    if (end) {
        skip(mending, end);
        g_string_append(mending->out, end[-2] == '/' ? "/>" : ">");
    }
}

const char *xml_mend(Arena *arena, const char *text)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Mending mending = {text, arena_string(arena), names};
    while (*mending.at) {
        if (mending.at[0] != '<') {
            skip(&mending, mending.at + 1);
        } else if (g_str_has_prefix(mending.at, "<!--")) {
            skip(&mending, past(mending.at, "-->"));
        } else if (mending.at[1] == '?' || mending.at[1] == '!') {
            skip(&mending, past(mending.at, ">"));
        } else if (mending.at[1] == '/') {
            skip(&mending, past(mending.at, ">"));
            g_string_append(mending.out, mending.at[-1] == '>' ? "</" XML_MENDED ">" : "");
        } else {
            mend_start_tag(&mending);
        }
    }
    return mending.out->str;
}
