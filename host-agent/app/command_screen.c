#include "app/commands.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/file.h"
#include "flow/target_advice.h"

#include <stdio.h>
#include <string.h>

static const Screen *read_saved(Arena *arena, const char *path, GError **error)
{
    const ScreenSecret *secrets = wiring_secrets(arena, error);
    if (!secrets)
        return NULL;
    const char *source = file_read_text(arena, path, SCREEN_LARGEST_MIB, error);
    if (!source)
        return NULL;
    const Screen *screen = screen_parse(arena, source, strlen(source), secrets, error);
    g_prefix_error(error, "%s: ", path);
    return screen;
}

static const Screen *read_live(Arena *arena, const AgentSettings *settings, GError **error)
{
    Deadline stop = wiring_stop(arena);
    DeviceSettings wanted;
    if (!wiring_device_settings(&wanted, arena, settings, error))
        return NULL;
    Device *device = device_open(&wanted, flag_text(arena, settings->app), stop, error);
    arena_adopt(arena, device, (GDestroyNotify)device_close);
    return device ? device_screen(device) : NULL;
}

/* Each line is YAML: the target, and the element as a comment. */
static void print_targets(const Screen *screen)
{
    for (int i = 0; i < screen->count; i++) {
        g_autoptr(Arena) arena = arena_new();
        const ScreenElement *element = &screen->elements[i];
        const char *target = target_advice_suggest(arena, screen, element);
        printf("%-44s # %s\n", target ? target : "", screen_render_element(arena, element));
    }
}

static void print_json(Arena *arena, const Screen *screen, bool with_targets)
{
    json_t *document = screen_to_json(arena, screen);
    for (int i = 0; with_targets && i < screen->count; i++) {
        const char *target = target_advice_suggest(arena, screen, &screen->elements[i]);
        json_object_set_new(json_array_get(json_object_get(document, "elements"), (size_t)i),
                            "target", target ? json_string(target) : json_null());
    }
    puts(json_doc_dump(arena, document));
}

ExitCode command_screen(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    const AgentSettings *settings = values;
    const Screen *screen = settings->source ? read_saved(arena, settings->source, error)
                                            : read_live(arena, settings, error);
    if (!screen)
        return cli_exit_code(*error);
    if (settings->json)
        print_json(arena, screen, settings->targets);
    else if (settings->targets)
        print_targets(screen);
    else
        fputs(screen_render(arena, screen), stdout);
    return EXIT_DONE;
}
