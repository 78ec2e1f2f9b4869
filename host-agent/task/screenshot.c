#include "task/screenshot.h"

#include "message/message.h"
#include "picture/picture.h"

static Pb__Image *image_of(Arena *arena, const char *media_type, GBytes *bytes)
{
    Pb__Image *image = message_new(arena, &pb__image__descriptor);
    image->media_type = media_type;
    image->data.len = g_bytes_get_size(bytes);
    image->data.data = (uint8_t *)g_bytes_get_data(bytes, NULL);
    return image;
}

static void *capture(void *context)
{
    Screenshot *screenshot = context;
    Arena *arena = screenshot->arena;
    g_autoptr(Arena) scratch = arena_new();
    GBytes *png = device_screenshot(screenshot->device, scratch, &screenshot->error);
    if (!png)
        return NULL;
    const Screen *screen = device_screen(screenshot->device);
    const Picture *picture = picture_new(scratch, png, screen, &screenshot->error);
    if (!picture)
        return NULL;
    screenshot->width = picture_width(picture);
    screenshot->height = picture_height(picture);
    screenshot->for_record =
        image_of(arena, SCREENSHOT_RECORD_TYPE, picture_to_webp(arena, picture));
    if (!screenshot->is_for_model)
        return NULL;
    screenshot->for_model =
        image_of(arena, "image/png", picture_to_marked_png(arena, picture, screen));
    screenshot->sample = picture_sample(arena, picture, screen);
    return NULL;
}

const char *screenshot_digest(Arena *arena, const Screenshot *screenshot)
{
    return picture_sample_digest(arena, screenshot->sample);
}

bool screenshot_is_outdated(const Screenshot *screenshot)
{
    g_autoptr(Arena) scratch = arena_new();
    GBytes *png = device_screenshot(screenshot->device, scratch, NULL);
    if (!png)
        return false;
    const Screen *screen = device_screen(screenshot->device);
    const Picture *picture = picture_new(scratch, png, screen, NULL);
    if (!picture)
        return false;
    return picture_samples_differ(screenshot->sample, picture_sample(scratch, picture, screen));
}

void screenshot_finish(Screenshot *screenshot)
{
    if (screenshot && screenshot->thread)
        g_thread_join(g_steal_pointer(&screenshot->thread));
}

static void screenshot_free(void *object)
{
    Screenshot *screenshot = object;
    screenshot_finish(screenshot);
    g_clear_error(&screenshot->error);
    arena_free(screenshot->arena);
    g_free(screenshot);
}

Screenshot *screenshot_start(Arena *step, Device *device, bool is_for_model)
{
    Screenshot *screenshot = g_new(Screenshot, 1);
    *screenshot =
        (Screenshot){.arena = arena_new(), .device = device, .is_for_model = is_for_model};
    screenshot->thread = g_thread_new("screenshot", capture, screenshot);
    return arena_adopt(step, screenshot, screenshot_free);
}
