/* Answers from the descriptor set that protoc made at build time. Only names are needed from it, so
 * it is read in its wire format, without unpacking. */
#include "rpc/reflection.h"

#include "base/embedded.h"
#include "base/fault.h"
#include "grpc/reflection/v1/reflection.pb-c.h"
#include "message/message.h"
#include "message/wire.h"
#include "rpc/server_state.h"

#include <string.h>

extern const EmbeddedFile proto_descriptor_set[];

/* Field numbers in descriptor.proto. Files, messages, enums and services all have their name at 1.
 */
enum { NAME = 1, PACKAGE = 2, DEPENDENCY = 3, MESSAGE_TYPE = 4, ENUM_TYPE = 5, SERVICE = 6 };

#define ASKS(what) PB__SERVER_REFLECTION_REQUEST__MESSAGE_REQUEST_##what
#define ANSWERS(what) PB__SERVER_REFLECTION_RESPONSE__MESSAGE_RESPONSE_##what

typedef ProtobufCBinaryData File;

static const char *text_at(Arena *arena, ProtobufCBinaryData message, uint32_t number)
{
    for (WireField field; wire_next(&field, &message);) {
        if (field.number == number)
            return arena_copy(arena, field.payload.data, field.payload.len);
    }
    return "";
}

static bool has_name(Arena *arena, File file, const char *name)
{
    return g_str_equal(text_at(arena, file, NAME), name);
}

/* Whether `symbol` is one of the file's top-level names, or lies within one. */
static bool declares(Arena *arena, File file, const char *symbol)
{
    const char *package = text_at(arena, file, PACKAGE);
    for (WireField field; wire_next(&field, &file);) {
        if (field.number != MESSAGE_TYPE && field.number != ENUM_TYPE && field.number != SERVICE)
            continue;
        const char *name =
            arena_printf(arena, "%s.%s", package, text_at(arena, field.payload, NAME));
        if (g_str_has_prefix(symbol, name) && strchr(".", symbol[strlen(name)]))
            return true;
    }
    return false;
}

/* Adds the first file that matches `key`, then what it imports, each file once. */
static void add_file(GArray *files, Arena *arena, bool (*matches)(Arena *, File, const char *),
                     const char *key)
{
    for (guint i = 0; i < files->len; i++) {
        if (matches(arena, g_array_index(files, File, i), key))
            return;
    }
    ProtobufCBinaryData set = {proto_descriptor_set->size, (uint8_t *)proto_descriptor_set->data};
    for (WireField file; wire_next(&file, &set);) {
        if (!matches(arena, file.payload, key))
            continue;
        g_array_append_val(files, file.payload);
        for (WireField field; wire_next(&field, &file.payload);) {
            if (field.number == DEPENDENCY)
                add_file(files, arena, has_name,
                         arena_copy(arena, field.payload.data, field.payload.len));
        }
        return;
    }
}

static void answer_error(Pb__ServerReflectionResponse *response, Arena *arena, Fault code,
                         const char *message)
{
    response->message_response_case = ANSWERS(ERROR_RESPONSE);
    response->error_response = message_new(arena, &pb__error_response__descriptor);
    response->error_response->error_code = code;
    response->error_response->error_message = message;
}

static void answer_file(Pb__ServerReflectionResponse *response, Arena *arena,
                        bool (*matches)(Arena *, File, const char *), const char *key)
{
    GArray *files =
        arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(File)), (GDestroyNotify)g_array_unref);
    add_file(files, arena, matches, key);
    if (files->len == 0) {
        answer_error(response, arena, FAULT_NOT_FOUND, "this service declares no such name");
        return;
    }
    response->message_response_case = ANSWERS(FILE_DESCRIPTOR_RESPONSE);
    response->file_descriptor_response =
        message_new(arena, &pb__file_descriptor_response__descriptor);
    response->file_descriptor_response->n_file_descriptor_proto = files->len;
    response->file_descriptor_response->file_descriptor_proto = (File *)files->data;
}

static void answer_services(Pb__ServerReflectionResponse *response, Arena *arena,
                            const ServerState *server)
{
    GPtrArray *names = server_state_service_names(server, arena);
    Pb__ListServiceResponse *list = message_new(arena, &pb__list_service_response__descriptor);
    list->n_service = names->len;
    list->service = ARENA_NEW(arena, Pb__ServiceResponse *, names->len);
    for (guint i = 0; i < names->len; i++) {
        list->service[i] = message_new(arena, &pb__service_response__descriptor);
        list->service[i]->name = names->pdata[i];
    }
    response->message_response_case = ANSWERS(LIST_SERVICES_RESPONSE);
    response->list_services_response = list;
}

static bool reflect(RpcExchange *exchange, GError **error)
{
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        Pb__ServerReflectionRequest *request = rpc_receive(exchange, arena, error);
        if (!request)
            return !*error;

        Pb__ServerReflectionResponse *response =
            message_new(arena, &pb__server_reflection_response__descriptor);
        response->valid_host = request->host;
        response->original_request = request;
        if (request->message_request_case == ASKS(LIST_SERVICES))
            answer_services(response, arena, exchange->context);
        else if (request->message_request_case == ASKS(FILE_BY_FILENAME))
            answer_file(response, arena, has_name, request->file_by_filename);
        else if (request->message_request_case == ASKS(FILE_CONTAINING_SYMBOL))
            answer_file(response, arena, declares, request->file_containing_symbol);
        else
            answer_error(response, arena, FAULT_NOT_FOUND, "this service has no extensions");
        if (!rpc_send(exchange, &response->base, error))
            return false;
    }
}

const RpcMethod rpc_reflection_methods[] = {
    {.path = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
     .request_type = &pb__server_reflection_request__descriptor,
     .stream = reflect},
    {.path = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
     .request_type = &pb__server_reflection_request__descriptor,
     .stream = reflect},
    {0},
};
