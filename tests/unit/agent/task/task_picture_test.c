/* Steps for which the model is shown a picture. */
#include "task_fixture.h"

#include <png.h>

/* White until the second action, and black from then on. */
static GBytes *screenshot(DeviceDriver *driver, Arena *arena, GError **error G_GNUC_UNUSED)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 100, .height = 200, .format = PNG_FORMAT_GRAY};
    int shade = ((const MemoryDriver *)driver)->actions->len < 2 ? 0xFF : 0;
    void *pixels =
        memset(arena_alloc(arena, image.width, image.height), shade, PNG_IMAGE_SIZE(image));
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *png = arena_alloc(arena, 1, size);
    assert_true(png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL));
    return arena_adopt(arena, g_bytes_new_static(png, size), (GDestroyNotify)g_bytes_unref);
}

static bool has_changed(const TaskFixture *task, guint step)
{
    return ((const WorldEvent *)task->world->events->pdata[step - 1])->result->screen_changed;
}

TEST(a_change_in_the_picture_alone_is_a_change)
{
    TaskFixture *task = task_fixture_new(arena);
    g_ptr_array_set_size(task->phone->next_sources, 0);
    task->phone->ops.screenshot = screenshot;
    task->context.model.vision = VISION_ALWAYS;
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_false(has_changed(task, 1));
    assert_contains(task->prompts->pdata[1], "The screen did not change.");
    assert_true(has_changed(task, 2));
    assert_contains(task->prompts->pdata[2], "The screen changed, but only in its picture.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_in_the_picture_alone_is_a_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
