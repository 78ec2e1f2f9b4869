#include "rpc/inflate.h"

#include "base/fault.h"
#include "rpc/core.h"

#include <zlib.h>

enum { PIECE_BYTES = 64 << 10, DETECT_THE_FORM = 32 };

bool rpc_inflate(ProtobufCBinaryData *bytes, Arena *arena, GError **error)
{
    GString *plain = arena_string(arena);
    z_stream stream = {.next_in = bytes->data, .avail_in = (uInt)bytes->len};
    int status = inflateInit2(&stream, MAX_WBITS + DETECT_THE_FORM);
    while (status == Z_OK && stream.total_out <= RPC_MAX_MESSAGE_BYTES) {
        g_string_set_size(plain, stream.total_out + PIECE_BYTES);
        stream.next_out = (Bytef *)plain->str + stream.total_out;
        stream.avail_out = PIECE_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    *bytes = (ProtobufCBinaryData){stream.total_out, (uint8_t *)plain->str};
    inflateEnd(&stream);
    if (bytes->len > RPC_MAX_MESSAGE_BYTES)
        return FAULT(error, FAULT_RESOURCE_EXHAUSTED,
                     "the message is larger than %d bytes once it is decompressed",
                     RPC_MAX_MESSAGE_BYTES);
    return (status == Z_STREAM_END && stream.avail_in == 0) ||
           FAULT(error, FAULT_INVALID_ARGUMENT, "the message cannot be decompressed");
}
