#include "picture/decode.h"

#include "base/arena.h"
#include "base/fault.h"

#include <png.h>
#include <string.h>

enum { MAX_PIXELS = 40 * 1000 * 1000, CHANNELS = 4 };

typedef struct {
    Arena *arena;
    png_structp reader;
    png_infop info;
    const guchar *unread;
    size_t unread_size;
    GError **error;
} Decoder;

static void on_error(png_structp reader, const char *reason)
{
    const Decoder *decoder = png_get_error_ptr(reader);
    g_set_error(decoder->error, fault_quark(), FAULT_INVALID_ARGUMENT,
                "the screenshot is not a valid PNG: %s", reason);
    png_longjmp(reader, 1);
}

static void on_warning(png_structp reader G_GNUC_UNUSED, const char *warning G_GNUC_UNUSED)
{
}

static void on_read(png_structp reader, png_bytep bytes, size_t size)
{
    Decoder *decoder = png_get_io_ptr(reader);
    if (size > decoder->unread_size)
        png_error(reader, "it is cut off");
    memcpy(bytes, decoder->unread, size);
    decoder->unread += size;
    decoder->unread_size -= size;
}

/* libwebp keeps a pixel as one 32-bit ARGB number. */
static void set_argb_output(png_structp reader)
{
    bool is_little = G_BYTE_ORDER == G_LITTLE_ENDIAN;
    png_set_expand(reader);
    png_set_scale_16(reader);
    png_set_gray_to_rgb(reader);
    png_set_add_alpha(reader, 0xFF, is_little ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    (is_little ? png_set_bgr : png_set_swap_alpha)(reader);
}

static guchar *row_of(const WebPPicture *pixels, int y)
{
    return (guchar *)(pixels->argb + (ptrdiff_t)y * pixels->argb_stride);
}

/* Each pixel is the mean of a square. What is left over at the right and the bottom is dropped. */
static void read_shrunk(const Decoder *decoder, const WebPPicture *pixels, size_t factor)
{
    size_t size = png_get_rowbytes(decoder->reader, decoder->info);
    guchar *row = ARENA_NEW(decoder->arena, guchar, size);
    guint32 *columns = ARENA_NEW(decoder->arena, guint32, size);
    for (int y = 0; y < pixels->height; y++) {
        memset(columns, 0, size * sizeof *columns);
        for (size_t line = 0; line < factor; line++) {
            png_read_row(decoder->reader, row, NULL);
            for (size_t i = 0; i < size; i++)
                columns[i] += row[i];
        }
        for (size_t i = 0; i < (size_t)pixels->width * CHANNELS; i++) {
            const guint32 *first = &columns[(i - i % CHANNELS) * factor + i % CHANNELS];
            guint32 sum = 0;
            for (size_t column = 0; column < factor; column++)
                sum += first[column * CHANNELS];
            row_of(pixels, y)[i] = (guchar)(sum / (guint32)(factor * factor));
        }
    }
}

/* A libpng error leaves this by a long jump, so nothing here may need cleaning up. */
static bool read_image(WebPPicture *pixels, int *width, int *height, Decoder *decoder, int min_side)
{
    png_structp reader = decoder->reader;
    png_set_read_fn(reader, decoder, on_read);
    png_read_info(reader, decoder->info);
    *width = (int)png_get_image_width(reader, decoder->info);
    *height = (int)png_get_image_height(reader, decoder->info);
    if ((gint64)*width * *height > MAX_PIXELS)
        return FAULT(decoder->error, FAULT_INVALID_ARGUMENT, "the screenshot has over %d pixels",
                     MAX_PIXELS);
    set_argb_output(reader);
    int passes = png_set_interlace_handling(reader);
    png_read_update_info(reader, decoder->info);

    /* An interlaced row is whole only after the last pass. */
    int factor = passes > 1 ? 1 : CLAMP(MAX(*width, *height) / min_side, 1, MIN(*width, *height));
    pixels->use_argb = 1;
    pixels->width = *width / factor;
    pixels->height = *height / factor;
    if (!WebPPictureAlloc(pixels))
        g_error("out of memory");
    if (factor > 1)
        read_shrunk(decoder, pixels, (size_t)factor);
    for (int pass = 0; factor == 1 && pass < passes; pass++) {
        for (int y = 0; y < *height; y++)
            png_read_row(reader, row_of(pixels, y), NULL);
    }
    return true;
}

static bool read_image_catching_errors(WebPPicture *pixels, int *width, int *height,
                                       Decoder *decoder, int min_side)
{
    if (setjmp(png_jmpbuf(decoder->reader)))
        return false;
    return read_image(pixels, width, height, decoder, min_side);
}

bool decode_png(WebPPicture *pixels, int *width, int *height, GBytes *png, int min_side,
                GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Decoder decoder = {.arena = arena, .error = error};
    decoder.unread = g_bytes_get_data(png, &decoder.unread_size);
    decoder.reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    decoder.info = png_create_info_struct(decoder.reader);
    if (!decoder.info)
        g_error("libpng cannot start");
    bool decoded = read_image_catching_errors(pixels, width, height, &decoder, min_side);
    png_destroy_read_struct(&decoder.reader, &decoder.info, NULL);
    return decoded;
}
