/* An HTTP server on loopback that answers from a transcript, and records what it was asked.
 *
 *     ScriptedPeer *peer = scripted_peer_start(arena);
 *     SCRIPT(peer, .expect = "GET /status", .json = "{'ready': true}");
 *     SCRIPT(peer, .expect = "POST /session", .conduct = SCRIPTED_DROP);
 *
 * A request that the transcript does not expect takes no turn, and is answered with
 * SCRIPTED_OFF_SCRIPT and a body that says so. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

enum {
    SCRIPTED_OFF_SCRIPT = 418 /* a status that no client retries */
};

typedef enum {
    SCRIPTED_ANSWER,
    SCRIPTED_DROP,  /* reads the request, then closes the connection without a word */
    SCRIPTED_STALL, /* holds the answer back until scripted_peer_release */
} ScriptedConduct;

typedef struct {
    const char *expect; /* "METHOD /path", in which * stands for anything; NULL for any request */
    ScriptedConduct conduct;
    unsigned status;            /* 0 for 200 */
    const char *const *headers; /* "Name: value", ending with NULL; may be NULL */
    const char *json;           /* the body, written with ' in place of " */
    const char *body;           /* or the body as it is */
    size_t body_size;           /* 0 if `body` ends at its NUL */
    bool repeats;               /* also answers the requests that follow, while they match */
} ScriptedTurn;

typedef struct {
    const char *method;
    const char *path; /* as it was sent, with its query */
    GHashTable *headers;
    const char *body;
    const json_t *json;  /* the body, or NULL if it is not JSON */
    unsigned connection; /* equal for requests that shared a connection */
} ScriptedRequest;

/* Any thread may use it. */
typedef struct ScriptedPeer ScriptedPeer;

/* Listens on a free port until the arena is freed. */
ScriptedPeer *scripted_peer_start(Arena *arena);

/* "http://127.0.0.1:PORT" */
const char *scripted_peer_url(const ScriptedPeer *peer);

/* Adds a copy of `turn` to the end of the transcript. */
void scripted_peer_add(ScriptedPeer *peer, const ScriptedTurn *turn);
#define SCRIPT(peer, ...) scripted_peer_add(peer, &(ScriptedTurn){__VA_ARGS__})

/* The headers of a turn: `.headers = SCRIPTED_HEADERS("Retry-After: 0")`. */
#define SCRIPTED_HEADERS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Lets every stalled turn answer, now and from now on. */
void scripted_peer_release(ScriptedPeer *peer);

/* The requests so far, answered or not. */
unsigned scripted_peer_count(ScriptedPeer *peer);

/* Counting from 0. Fails the test if there is no such request. */
const ScriptedRequest *scripted_peer_request(ScriptedPeer *peer, unsigned index);

/* Whether every turn was taken, and no request was off the script. */
bool scripted_peer_finished(ScriptedPeer *peer);

/* NULL if the request had none. */
const char *scripted_request_header(const ScriptedRequest *request, const char *lower_case_name);

/* A URL that refuses connections. Its port is held until the arena is freed. */
const char *scripted_unreachable_url(Arena *arena);
