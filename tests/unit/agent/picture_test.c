#include "check/check.h"
#include "picture/picture.h"

#include <png.h>
#include <webp/decode.h>

static GBytes *white_png(Arena *arena, int width, int height)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_GRAY};
    void *pixels = memset(arena_alloc(arena, width, height), 0xFF, (size_t)width * height);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *png = arena_alloc(arena, 1, size);
    assert_true(png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL));
    return arena_adopt(arena, g_bytes_new_static(png, size), (GDestroyNotify)g_bytes_unref);
}

TEST(a_screenshot_is_scaled_with_secrets_and_passwords_blacked_out_in_place)
{
    const ScreenElement password = {
        .state = ELEMENT_PASSWORD, .value = "•", .rect = {0, 600, 100, 40}};
    const Screen screen = {.width = 390,
                           .height = 844,
                           .elements = &password,
                           .count = 1,
                           .secret_rects = &(Rect){100, 200, 80, 40},
                           .secret_rect_count = 1};
    const Picture *picture = picture_new(arena, white_png(arena, 1170, 2532), &screen, error);
    assert_ok(picture);
    GBytes *webp = picture_to_webp(arena, picture);
    int width = 0, height = 0;
    const uint8_t *rgb = arena_adopt(
        arena, WebPDecodeRGB(g_bytes_get_data(webp, NULL), g_bytes_get_size(webp), &width, &height),
        WebPFree);
    assert_true(rgb && width == 473 && height == 1024);

    const struct {
        Point point;
        bool is_black;
    } probes[] = {{{102, 202}, true},
                  {{178, 238}, true},
                  {{50, 620}, true},
                  {{140, 260}, false},
                  {{80, 220}, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        int x = probes[i].point.x * width / 390, y = probes[i].point.y * width / 390;
        assert_int_equal(rgb[(y * width + x) * 3] < 64, probes[i].is_black);
    }
}

TEST(a_small_picture_keeps_its_size_as_a_png)
{
    const Screen screen = {.width = 30, .height = 20};
    GBytes *png =
        picture_to_png(arena, picture_new(arena, white_png(arena, 30, 20), &screen, error));
    const Picture *again = picture_new(arena, png, &screen, error);
    assert_ok(again);
    assert_true(picture_width(again) == 30 && picture_height(again) == 20);
}

/* Gives the colour at the middle of a picture whose columns alternate between two. */
static guint32 blend(Arena *arena, int height, png_uint_32 format, const guchar *two_pixels)
{
    enum { WIDTH = 64 };
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = height, .format = format};
    size_t pair = 2 * (size_t)PNG_IMAGE_PIXEL_SIZE(format);
    guchar *pixels = arena_alloc(arena, 1, PNG_IMAGE_SIZE(image));
    for (size_t i = 0; i < PNG_IMAGE_SIZE(image); i++)
        pixels[i] = two_pixels[i % pair];
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = arena_alloc(arena, 1, size);
    assert_true(png_image_write_to_memory(&image, bytes, &size, 0, pixels, 0, NULL));
    g_autoptr(GBytes) png = g_bytes_new_static(bytes, size);

    GBytes *small = picture_to_png(arena, picture_new(arena, png, &(Screen){.width = WIDTH}, NULL));
    image = (png_image){.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&image, g_bytes_get_data(small, NULL),
                                     g_bytes_get_size(small));
    image.format = PNG_FORMAT_RGBA;
    guint32 *rgba = arena_alloc(arena, 1, PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, rgba, 0, NULL));
    return GUINT32_FROM_BE(rgba[image.height / 2 * image.width + image.width / 2]);
}

TEST(colours_are_kept_and_a_large_screenshot_has_the_mean_of_its_neighbours)
{
    const guchar rgb[] = {200, 100, 0, 100, 20, 60}, rgba[] = {200, 100, 0, 255, 100, 20, 60, 255};
    assert_int_equal(blend(arena, 100, PNG_FORMAT_RGB, rgb), 0xC86400FF);
    assert_int_equal(blend(arena, 2048, PNG_FORMAT_RGB, rgb), 0x963C1EFF);
    assert_int_equal(blend(arena, 4096, PNG_FORMAT_RGBA, rgba), 0x963C1EFF);
    assert_int_equal(blend(arena, 2048, PNG_FORMAT_GRAY, rgb), 0x969696FF);
}

TEST(an_interlaced_png_is_read_whole)
{
    gsize size = 0;
    guchar *bytes = g_base64_decode("iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAAEg2mJuAAAAD0lE"
                                    "QVR4nGPgYhBhkNMAAAD3AGWfVbIFAAAAAElFTkSuQmCC",
                                    &size);
    g_autoptr(GBytes) interlaced = g_bytes_new_take(bytes, size);
    const Picture *picture = picture_new(arena, interlaced, &(Screen){.width = 2}, error);
    assert_ok(picture);
    GBytes *plain = picture_to_png(arena, picture);
    png_image image = {.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&image, g_bytes_get_data(plain, NULL),
                                     g_bytes_get_size(plain));
    image.format = PNG_FORMAT_GRAY;
    guchar greys[4];
    assert_true(png_image_finish_read(&image, NULL, greys, 0, NULL));
    assert_memory_equal(greys, ((guchar[]){10, 20, 30, 40}), sizeof greys);
}

TEST(what_is_not_a_whole_png_is_refused)
{
    GBytes *png = white_png(arena, 100, 100);
    const size_t sizes[] = {0, 4, g_bytes_get_size(png) / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GBytes) part = g_bytes_new_from_bytes(png, 0, sizes[i]);
        assert_fault(picture_new(arena, part, &(Screen){.width = 1}, error), FAULT_INVALID_ARGUMENT,
                     "not a valid PNG");
    }
}

/* The picture's pixels in `area`: "#" for a mark's colour, and "." for white. */
static const char *spell_marks(Arena *arena, GBytes *png, Rect area, int step)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&image, g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    image.format = PNG_FORMAT_GRAY;
    guchar *grey = arena_alloc(arena, 1, PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, grey, 0, NULL));
    GString *text = arena_string(arena);
    for (int y = area.y; y < area.y + area.height; y += step) {
        for (int x = area.x; x < area.x + area.width; x += step)
            g_string_append_c(text, grey[y * image.width + x] > 250 ? '.' : '#');
        g_string_append_c(text, '\n');
    }
    return text->str;
}

TEST(the_models_picture_has_each_controls_number_and_the_records_has_none)
{
    const ScreenElement elements[] = {{.id = 17, .role = ROLE_BUTTON, .rect = {10, 20, 40, 30}},
                                      {.id = 18, .role = ROLE_TEXT, .rect = {10, 70, 40, 20}},
                                      {.id = 200, .role = ROLE_LINK, .rect = {99, 0, 1, 1}}};
    const Screen screen = {.width = 100, .height = 100, .elements = elements, .count = 3};
    const Picture *picture = picture_new(arena, white_png(arena, 200, 200), &screen, error);
    GBytes *marked = picture_to_marked_png(arena, picture, &screen);
    assert_text(spell_marks(arena, marked, (Rect){21, 41, 22, 14}, 2), "##.###.....\n"
                                                                       "#..#######.\n"
                                                                       "##.######.#\n"
                                                                       "##.#####.##\n"
                                                                       "##.####.###\n"
                                                                       "##.####.###\n"
                                                                       "#...###.###\n");
    assert_text(spell_marks(arena, marked, (Rect){98, 98, 3, 3}, 1), ".#.\n##.\n...\n");
    assert_lacks(spell_marks(arena, marked, (Rect){0, 120, 200, 80}, 1), "#");
    assert_lacks(spell_marks(arena, picture_to_png(arena, picture), (Rect){0, 0, 200, 200}, 1),
                 "#");
}

/* A white picture with a black spot, which a secret's rectangle paints. */
static const PictureSample *sample_with(Arena *arena, Screen screen, Rect spot)
{
    screen.width = screen.height = 400;
    screen.secret_rects = &spot;
    screen.secret_rect_count = spot.width > 0;
    return picture_sample(arena, picture_new(arena, white_png(arena, 400, 400), &screen, NULL),
                          &screen);
}

TEST(pictures_differ_by_a_small_spot_but_not_by_a_caret_or_a_phones_clock)
{
    const ScreenElement field = {
        .role = ROLE_FIELD, .state = ELEMENT_FOCUSED, .rect = {0, 300, 200, 40}};
    const Screen phone = {.kind = SCREEN_ANDROID, .elements = &field, .count = 1};
    const PictureSample *plain = sample_with(arena, phone, (Rect){0});
    assert_false(picture_samples_differ(plain, sample_with(arena, phone, (Rect){0})));
    assert_true(picture_samples_differ(plain, sample_with(arena, phone, (Rect){200, 200, 1, 1})));
    assert_false(picture_samples_differ(plain, sample_with(arena, phone, (Rect){50, 310, 1, 20})));
    assert_false(picture_samples_differ(plain, sample_with(arena, phone, (Rect){20, 5, 30, 10})));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_screenshot_is_scaled_with_secrets_and_passwords_blacked_out_in_place),
        cmocka_unit_test(a_small_picture_keeps_its_size_as_a_png),
        cmocka_unit_test(colours_are_kept_and_a_large_screenshot_has_the_mean_of_its_neighbours),
        cmocka_unit_test(an_interlaced_png_is_read_whole),
        cmocka_unit_test(what_is_not_a_whole_png_is_refused),
        cmocka_unit_test(the_models_picture_has_each_controls_number_and_the_records_has_none),
        cmocka_unit_test(pictures_differ_by_a_small_spot_but_not_by_a_caret_or_a_phones_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
