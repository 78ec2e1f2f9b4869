#include "rpc/inflate.h"

#include "base/fault.h"
#include "rpc/core.h"

#include <zlib.h>

enum { CHUNK_BYTES = 64 << 10, DETECT_GZIP_OR_ZLIB = 32 };

bool rpc_inflate(ProtobufCBinaryData *bytes, Arena *arena, GError **error)
{
    GString *plain = arena_string(arena);
    z_stream stream = {.next_in = bytes->data, .avail_in = (uInt)bytes->len};
    int status = inflateInit2(&stream, MAX_WBITS + DETECT_GZIP_OR_ZLIB);
    while (status == Z_OK && stream.total_out <= RPC_MAX_MESSAGE_BYTES) {
        g_string_set_size(plain, stream.total_out + CHUNK_BYTES);
        stream.next_out = (Bytef *)plain->str + stream.total_out;
        stream.avail_out = CHUNK_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    *bytes = (ProtobufCBinaryData){stream.total_out, (uint8_t *)plain->str};
    inflateEnd(&stream);
    if (bytes->len > RPC_MAX_MESSAGE_BYTES)
        return FAULT(error, FAULT_RESOURCE_EXHAUSTED,
                     "the message is larger than %d bytes once it is decompressed",
                     RPC_MAX_MESSAGE_BYTES);
    if ((status == Z_STREAM_END && stream.avail_in == 0))
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "the message cannot be decompressed");
}
