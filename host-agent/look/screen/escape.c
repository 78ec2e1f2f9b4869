#include "screen/escape.h"

#include <string.h>

enum {
    MAX_UTF8_BYTES = 4,
    PAST_UNICODE = 0x110000,
};

static const struct {
    const char *spelling;
    EscapeKind kind;
    char character;
} NAMED[] = {
    {"+", ESCAPE_URL, ' '},      {"\\\"", ESCAPE_JSON, '"'},   {"\\\\", ESCAPE_JSON, '\\'},
    {"\\/", ESCAPE_JSON, '/'},   {"\\b", ESCAPE_JSON, '\b'},   {"\\f", ESCAPE_JSON, '\f'},
    {"\\n", ESCAPE_JSON, '\n'},  {"\\r", ESCAPE_JSON, '\r'},   {"\\t", ESCAPE_JSON, '\t'},
    {"&amp;", ESCAPE_XML, '&'},  {"&lt;", ESCAPE_XML, '<'},    {"&gt;", ESCAPE_XML, '>'},
    {"&quot;", ESCAPE_XML, '"'}, {"&apos;", ESCAPE_XML, '\''},
};

/* Each of these returns where its escape ends, or NULL if `at` does not start with one. */

static const char *read_digits(gunichar *value, const char *at, int base, int fewest, int most)
{
    int count = 0;
    for (*value = 0; count < most; count++) {
        int digit = g_ascii_xdigit_value(at[count]);
        if (digit < 0 || digit >= base)
            break;
        *value = MIN(*value * (gunichar)base + (gunichar)digit, PAST_UNICODE);
    }
    return count >= fewest ? at + count : NULL;
}

static const char *read_percents(gunichar *character, const char *at)
{
    char bytes[MAX_UTF8_BYTES];
    for (int count = 0; count < MAX_UTF8_BYTES && *at == '%'; count++) {
        gunichar byte = 0;
        if (!(at = read_digits(&byte, at + 1, 16, 2, 2)))
            return NULL;
        bytes[count] = (char)byte;
        *character = g_utf8_get_char_validated(bytes, count + 1);
        if (g_unichar_validate(*character))
            return at;
    }
    return NULL;
}

static const char *read_numbered(gunichar *character, EscapeKind kind, const char *at)
{
    if (kind == ESCAPE_URL)
        return read_percents(character, at);
    if (kind == ESCAPE_JSON)
        return at[0] == '\\' && at[1] == 'u' ? read_digits(character, at + 2, 16, 4, 4) : NULL;
    if (at[0] != '&' || at[1] != '#')
        return NULL;
    bool is_hex = at[2] == 'x' || at[2] == 'X';
    at = read_digits(character, at + 2 + is_hex, is_hex ? 16 : 10, 1, G_MAXINT);
    return at && *at == ';' ? at + 1 : NULL;
}

/* If `*first` and `second` are the halves of a UTF-16 pair, makes `*first` their character. */
static bool join_surrogates(gunichar *first, gunichar second)
{
    if (*first < 0xD800 || *first > 0xDBFF || second < 0xDC00 || second > 0xDFFF)
        return false;
    *first = 0x10000 + ((*first - 0xD800) << 10) + (second - 0xDC00);
    return true;
}

const char *escape_read(gunichar *character, EscapeKind kind, const char *at)
{
    if (kind == ESCAPE_NONE || !g_ascii_ispunct(*at))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED); i++) {
        const char *spelling = NAMED[i].spelling;
        if (NAMED[i].kind == kind && strncmp(at, spelling, strlen(spelling)) == 0) {
            *character = (guchar)NAMED[i].character;
            return at + strlen(spelling);
        }
    }
    const char *end = read_numbered(character, kind, at);
    if (!end)
        return NULL;
    gunichar second = 0;
    const char *pair_end = read_numbered(&second, kind, end);
    if (pair_end && join_surrogates(character, second))
        return pair_end;
    return end;
}
