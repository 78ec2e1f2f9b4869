#include "picture/picture.h"

#include "picture/decode.h"
#include "picture/marks.h"
#include "picture/pixels.h"

#include <png.h>
#include <webp/encode.h>

enum { WEBP_QUALITY = 70, WEBP_EFFORT = 1 };

/* libwebp keeps a pixel as one 32-bit ARGB number. */
#define PIXEL_FORMAT (G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB)
#define BLACK 0xFF000000u

/* The margin covers the glyphs' edges. */
static void black_out(WebPPicture *pixels, const Screen *screen, Rect rect)
{
    pixels_fill(pixels, pixels_rect_of(pixels, screen, rect, 1), BLACK);
}

/* A phone shows a password's last character for a moment, so those fields are blacked out too. */
static void black_out_secrets(WebPPicture *pixels, const Screen *screen)
{
    for (int i = 0; i < screen->secret_rect_count; i++)
        black_out(pixels, screen, screen->secret_rects[i]);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if ((element->state & ELEMENT_PASSWORD) && element->value)
            black_out(pixels, screen, element->rect);
    }
}

Picture *picture_new(Arena *arena, GBytes *png, const Screen *screen, GError **error)
{
    Picture *picture = ARENA_NEW(arena, Picture, 1);
    WebPPicture *pixels = &picture->pixels;
    if (!WebPPictureInit(pixels))
        g_error("libwebp does not match its headers");
    arena_adopt(arena, pixels, (GDestroyNotify)WebPPictureFree);
    int width, height;
    if (!decode_png(pixels, &width, &height, png, PICTURE_LONGEST_SIDE, error))
        return NULL;
    black_out_secrets(pixels, screen);

    int longest = MAX(width, height);
    if (longest > PICTURE_LONGEST_SIDE &&
        !WebPPictureRescale(pixels, MAX(width * PICTURE_LONGEST_SIDE / longest, 1),
                            MAX(height * PICTURE_LONGEST_SIDE / longest, 1)))
        g_error("out of memory");
    return picture;
}

int picture_width(const Picture *picture)
{
    return picture->pixels.width;
}

int picture_height(const Picture *picture)
{
    return picture->pixels.height;
}

static GBytes *adopt_bytes(Arena *arena, GBytes *bytes)
{
    return arena_adopt(arena, bytes, (GDestroyNotify)g_bytes_unref);
}

GBytes *picture_to_webp(Arena *arena, const Picture *picture)
{
    WebPConfig config;
    WebPPicture view; /* the encoder converts what it is given */
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    bool ready = WebPConfigPreset(&config, WEBP_PRESET_TEXT, WEBP_QUALITY) &&
                 WebPPictureCopy(&picture->pixels, &view);
    config.method = WEBP_EFFORT;
    view.writer = WebPMemoryWrite;
    view.custom_ptr = &writer;
    if (!ready || !WebPEncode(&config, &view))
        g_error("out of memory");
    WebPPictureFree(&view);
    return adopt_bytes(arena,
                       g_bytes_new_with_free_func(writer.mem, writer.size, WebPFree, writer.mem));
}

GBytes *picture_to_png(Arena *arena, const Picture *picture)
{
    const WebPPicture *pixels = &picture->pixels;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)pixels->width,
                       .height = (png_uint_32)pixels->height,
                       .format = PIXEL_FORMAT};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *png = g_malloc(size);
    if (!png_image_write_to_memory(&image, png, &size, 0, pixels->argb, pixels->argb_stride * 4,
                                   NULL))
        g_error("out of memory");
    return adopt_bytes(arena, g_bytes_new_take(png, size));
}

GBytes *picture_to_marked_png(Arena *arena, const Picture *picture, const Screen *screen)
{
    Picture marked;
    if (!WebPPictureCopy(&picture->pixels, &marked.pixels))
        g_error("out of memory");
    marks_draw(&marked.pixels, screen);
    GBytes *png = picture_to_png(arena, &marked);
    WebPPictureFree(&marked.pixels);
    return png;
}
