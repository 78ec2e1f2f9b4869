#include "fakes/scripted_peer.h"

#include "base/monitor.h"
#include "check/check.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <unistd.h>

enum {
    LONGEST_STALL_MS = 600000 /* longer than any test may run */
};

struct ScriptedPeer {
    struct MHD_Daemon *daemon;
    const char *url;

    Monitor monitor; /* guards all that follows */
    Arena *arena;    /* not the test's, which the server's threads must not touch */
    GPtrArray *turns;
    GPtrArray *requests;
    unsigned taken; /* the next turn is this one, unless the one before it repeats */
    bool strayed;
    bool released;
};

/* A request while it arrives. */
typedef struct {
    const char *path;
    GString *body; /* NULL until the headers have been read */
} Upload;

static struct sockaddr_in loopback(void)
{
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void *begin_upload(void *context, const char *path,
                          struct MHD_Connection *connection G_GNUC_UNUSED)
{
    ScriptedPeer *peer = context;
    MONITOR_HOLD(&peer->monitor);
    Upload *upload = ARENA_NEW(peer->arena, Upload, 1);
    upload->path = arena_strdup(peer->arena, path);
    return upload;
}

static enum MHD_Result record_header(void *headers, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                     const char *name, const char *value)
{
    g_hash_table_insert(headers, g_ascii_strdown(name, -1), g_strdup(value));
    return MHD_YES;
}

static const ScriptedRequest *record(ScriptedPeer *peer, struct MHD_Connection *connection,
                                     const char *method, const Upload *upload)
{
    const union MHD_ConnectionInfo *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    GHashTable *headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    MHD_get_connection_values(connection, MHD_HEADER_KIND, record_header, headers);

    ScriptedRequest *request = ARENA_NEW(peer->arena, ScriptedRequest, 1);
    *request = (ScriptedRequest){
        .method = arena_strdup(peer->arena, method),
        .path = upload->path,
        .headers = arena_adopt(peer->arena, headers, (GDestroyNotify)g_hash_table_unref),
        .body = upload->body->str,
        .json = json_doc_parse(peer->arena, upload->body->str, upload->body->len, NULL),
        .connection = ((const struct sockaddr_in *)client->client_addr)->sin_port,
    };
    g_ptr_array_add(peer->requests, request);
    return request;
}

static bool expects(const ScriptedTurn *turn, const char *line)
{
    return turn && (!turn->expect || g_pattern_match_simple(turn->expect, line));
}

static const ScriptedTurn *take_turn(ScriptedPeer *peer, const ScriptedRequest *request)
{
    const char *line = arena_printf(peer->arena, "%s %s", request->method, request->path);
    const ScriptedTurn *last = peer->taken > 0 ? peer->turns->pdata[peer->taken - 1] : NULL;
    if (expects(last, line) && last->repeats)
        return last;
    if (peer->taken < peer->turns->len && expects(peer->turns->pdata[peer->taken], line))
        return peer->turns->pdata[peer->taken++];

    peer->strayed = true;
    ScriptedTurn *complaint = ARENA_NEW(peer->arena, ScriptedTurn, 1);
    complaint->status = SCRIPTED_OFF_SCRIPT;
    complaint->body = arena_printf(peer->arena, "turn %u is not for %s", peer->taken + 1, line);
    complaint->body_size = strlen(complaint->body);
    return complaint;
}

static enum MHD_Result answer(struct MHD_Connection *connection, const ScriptedTurn *turn)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(turn->body_size, (void *)turn->body, MHD_RESPMEM_MUST_COPY);
    for (const char *const *header = turn->headers; header && *header; header++) {
        g_auto(GStrv) parts = g_strsplit(*header, ": ", 2);
        MHD_add_response_header(response, parts[0], parts[1]);
    }
    enum MHD_Result queued =
        MHD_queue_response(connection, turn->status ? turn->status : MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection,
                             const char *path G_GNUC_UNUSED, const char *method,
                             const char *version G_GNUC_UNUSED, const char *bytes, size_t *size,
                             void **state)
{
    ScriptedPeer *peer = context;
    Upload *upload = *state;
    MONITOR_HOLD(&peer->monitor);
    if (!upload->body) {
        upload->body = arena_string(peer->arena);
        return MHD_YES;
    }
    if (*size > 0) {
        g_string_append_len(upload->body, bytes, (gssize)*size);
        *size = 0;
        return MHD_YES;
    }

    const ScriptedTurn *turn = take_turn(peer, record(peer, connection, method, upload));
    Deadline patience = deadline_within(DEADLINE_NEVER, LONGEST_STALL_MS);
    bool stalls = turn->conduct == SCRIPTED_STALL;
    while (stalls && !peer->released)
        stalls = monitor_wait(&peer->monitor, patience);
    return turn->conduct == SCRIPTED_DROP ? MHD_NO : answer(connection, turn);
}

static void stop(void *object)
{
    ScriptedPeer *peer = object;
    scripted_peer_release(peer);
    g_clear_pointer(&peer->daemon, MHD_stop_daemon);
    arena_free(peer->arena);
    monitor_clear(&peer->monitor);
    g_free(peer);
}

ScriptedPeer *scripted_peer_start(Arena *arena)
{
    ScriptedPeer *peer = arena_adopt(arena, g_new0(ScriptedPeer, 1), stop);
    monitor_init(&peer->monitor);
    peer->arena = arena_new();
    peer->turns = arena_list(peer->arena);
    peer->requests = arena_list(peer->arena);

    struct sockaddr_in address = loopback();
    peer->daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
                         0, NULL, NULL, serve, peer, MHD_OPTION_SOCK_ADDR, &address,
                         MHD_OPTION_URI_LOG_CALLBACK, begin_upload, peer, MHD_OPTION_END);
    assert_non_null(peer->daemon);
    peer->url = arena_printf(arena, "http://127.0.0.1:%u",
                             MHD_get_daemon_info(peer->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    return peer;
}

const char *scripted_peer_url(const ScriptedPeer *peer)
{
    return peer->url;
}

void scripted_peer_add(ScriptedPeer *peer, const ScriptedTurn *turn)
{
    g_autoptr(Arena) scratch = arena_new();
    const char *body =
        turn->json ? json_doc_dump(scratch, check_json(scratch, turn->json)) : turn->body;

    MONITOR_HOLD(&peer->monitor);
    ScriptedTurn *copy = ARENA_NEW(peer->arena, ScriptedTurn, 1);
    *copy = *turn;
    copy->expect = arena_strdup(peer->arena, turn->expect);
    copy->headers =
        arena_adopt(peer->arena, g_strdupv((char **)turn->headers), (GDestroyNotify)g_strfreev);
    copy->json = NULL;
    copy->body_size = body && turn->body_size == 0 ? strlen(body) : turn->body_size;
    copy->body = arena_copy(peer->arena, body, copy->body_size);
    g_ptr_array_add(peer->turns, copy);
}

void scripted_peer_release(ScriptedPeer *peer)
{
    MONITOR_HOLD(&peer->monitor);
    peer->released = true;
    monitor_notify(&peer->monitor);
}

unsigned scripted_peer_count(ScriptedPeer *peer)
{
    MONITOR_HOLD(&peer->monitor);
    return peer->requests->len;
}

const ScriptedRequest *scripted_peer_request(ScriptedPeer *peer, unsigned index)
{
    assert_true(index < scripted_peer_count(peer));
    MONITOR_HOLD(&peer->monitor);
    return peer->requests->pdata[index];
}

bool scripted_peer_finished(ScriptedPeer *peer)
{
    MONITOR_HOLD(&peer->monitor);
    return peer->taken == peer->turns->len && !peer->strayed;
}

const char *scripted_request_header(const ScriptedRequest *request, const char *lower_case_name)
{
    return g_hash_table_lookup(request->headers, lower_case_name);
}

static void close_socket(void *descriptor)
{
    close(*(int *)descriptor);
}

const char *scripted_unreachable_url(Arena *arena)
{
    int *descriptor = arena_adopt(arena, ARENA_NEW(arena, int, 1), close_socket);
    *descriptor = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = loopback();
    socklen_t size = sizeof address;
    assert_true(bind(*descriptor, (struct sockaddr *)&address, size) == 0);
    assert_true(getsockname(*descriptor, (struct sockaddr *)&address, &size) == 0);
    return arena_printf(arena, "http://127.0.0.1:%u", ntohs(address.sin_port));
}
