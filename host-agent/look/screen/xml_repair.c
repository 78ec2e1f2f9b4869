#include "screen/xml_repair.h"

#include "screen/escape.h"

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
} Repair;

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

/* Past the ">" or "/>" that ends a tag at `at`, or NULL. If a quote follows before the next
 * tag, the ">" is part of an attribute's value. */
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

static bool is_xml_character(gunichar c)
{
    bool is_space = c == '\t' || c == '\n' || c == '\r';
    return is_space || (c >= ' ' && c != 0xFFFE && c != 0xFFFF && g_unichar_validate(c));
}

/* Returns where the reference ends. An ampersand that starts none is escaped. */
static const char *repair_ampersand(GString *out, const char *at)
{
    gunichar c = 0;
    const char *end = escape_read(&c, ESCAPE_XML, at);
    if (!end) {
        g_string_append(out, "&amp;");
        return at + 1;
    }
    g_string_append_printf(out, "&#%u;", is_xml_character(c) ? c : REPLACEMENT);
    return end;
}

/* Copies what lies before `end` as the content of a quoted value. */
static void repair_text(Repair *repair, const char *end)
{
    while (repair->at < end) {
        gunichar c = g_utf8_get_char(repair->at);
        if (c == '&') {
            repair->at = repair_ampersand(repair->out, repair->at);
            continue;
        }
        if (c == '<' || c == '"')
            g_string_append(repair->out, c == '<' ? "&lt;" : "&quot;");
        else
            g_string_append_unichar(repair->out, is_xml_character(c) ? c : REPLACEMENT);
        repair->at = g_utf8_next_char(repair->at);
    }
}

/* Drops what lies before `end`, but for its line breaks. */
static void skip(Repair *repair, const char *end)
{
    for (; repair->at < end; repair->at++) {
        if (*repair->at == '\n' || *repair->at == '\r')
            g_string_append_c(repair->out, *repair->at);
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

/* Whether this quote ends the value. A value may hold markup, as in text="<a href="x">go</a>".
 * After a real tag, the next quote follows "="; after such markup, it does not. */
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

static void repair_attribute(Repair *repair, const char *quote)
{
    const char *name = repair->at + strspn(repair->at, SPACE);
    const char *end = value_end(quote);
    char *key = g_strndup(name, name_length(name));
    if (g_hash_table_add(repair->names, key)) {
        skip(repair, quote + 1);
        g_string_append(g_string_append_c(repair->out, ' '), key);
        g_string_append(repair->out, "=\"");
        repair_text(repair, end);
        g_string_append_c(repair->out, '"');
    }
    skip(repair, *end ? end + 1 : end);
}

static void repair_start_tag(Repair *repair)
{
    /* No attribute that is kept has a name that starts with a colon. */
    g_string_append(repair->out, "<" XML_REPAIRED_TAG " :name=\"");
    repair_text(repair, name_end(++repair->at));
    g_string_append_c(repair->out, '"');

    g_hash_table_remove_all(repair->names);
    for (const char *quote; (quote = next_attribute(repair->at));)
        repair_attribute(repair, quote);

    const char *end = tag_end(repair->at);
    if (end) {
        skip(repair, end);
        g_string_append(repair->out, end[-2] == '/' ? "/>" : ">");
    }
}

const char *xml_repair(Arena *arena, const char *text)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Repair repair = {text, arena_string(arena), names};
    while (*repair.at) {
        if (repair.at[0] != '<') {
            skip(&repair, repair.at + 1);
        } else if (g_str_has_prefix(repair.at, "<!--")) {
            skip(&repair, past(repair.at, "-->"));
        } else if (repair.at[1] == '?' || repair.at[1] == '!') {
            skip(&repair, past(repair.at, ">"));
        } else if (repair.at[1] == '/') {
            skip(&repair, past(repair.at, ">"));
            g_string_append(repair.out, repair.at[-1] == '>' ? "</" XML_REPAIRED_TAG ">" : "");
        } else {
            repair_start_tag(&repair);
        }
    }
    return repair.out->str;
}
