#include "request/session.h"

#include "base/fault.h"
#include "base/json_doc.h"
#include "base/text.h"

#include <sodium.h>
#include <string.h>

enum { BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

/* Each key seals one token, once, so the nonce need not vary. */
static const unsigned char nonce[crypto_secretbox_NONCEBYTES];

static const char *encode(Arena *arena, const unsigned char *bytes, size_t size)
{
    size_t room = sodium_base64_encoded_len(size, BASE64);
    return sodium_bin2base64(ARENA_NEW(arena, char, room), room, bytes, size, BASE64);
}

/* `*size` is 0 if `text` is NULL or not base64url. */
static const unsigned char *decode(size_t *size, Arena *arena, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    unsigned char *bytes = ARENA_NEW(arena, unsigned char, length);
    if (!text || sodium_base642bin(bytes, length, text, length, NULL, size, NULL, BASE64) != 0)
        *size = 0;
    return bytes;
}

bool session_check_token(const char *token, GError **error)
{
    if (!g_regex_match_simple("\\A[!-~]{1,512}\\z", token, G_REGEX_RAW, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be the one word that `cloud-service token create` printed");
    return true;
}

const char *session_new_secret(Arena *arena)
{
    unsigned char secret[crypto_secretbox_KEYBYTES];
    if (sodium_init() < 0)
        g_error("there is no source of random bytes");
    randombytes_buf(secret, sizeof secret);
    return encode(arena, secret, sizeof secret);
}

Session session_seal(Arena *arena, const char *token)
{
    const char *key = session_new_secret(arena);
    size_t key_size, size = strlen(token) + crypto_secretbox_MACBYTES;
    unsigned char *box = ARENA_NEW(arena, unsigned char, size);
    crypto_secretbox_easy(box, (const unsigned char *)token, strlen(token), nonce,
                          decode(&key_size, arena, key));
    return (Session){encode(arena, box, size), key};
}

const char *session_open(Arena *arena, Session session, GError **error)
{
    size_t key_size, size;
    const unsigned char *key = decode(&key_size, arena, session.key);
    const unsigned char *box = decode(&size, arena, session.cookie);
    char *token = ARENA_NEW(arena, char, size + 1);
    /* Anyone can seal anything with a key of their own, so what comes out is checked again. */
    if (sodium_init() < 0 || key_size != crypto_secretbox_KEYBYTES ||
        crypto_secretbox_open_easy((unsigned char *)token, box, size, nonce, key) != 0 ||
        !session_check_token(token, NULL))
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED, "you are not signed in");
    return token;
}

const char *session_cookie_name(Arena *arena, const char *host)
{
    const char *colon = strrchr(host, ':');
    guint64 port = 0;
    if (colon && g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT16, &port, NULL))
        return arena_printf(arena, "whytap-%u", (unsigned)port);
    return "whytap";
}

const char *session_read_credential(Arena *arena, const char *body, size_t size, const char *key,
                                    GError **error)
{
    /* The parser's own error could quote a token. */
    const char *text =
        text_trim(arena, json_doc_text(json_doc_parse(arena, body, size, NULL), key));
    return text ? text : FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "no %s was given", key);
}
