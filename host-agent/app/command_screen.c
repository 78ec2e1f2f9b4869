#include "app/commands.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/file.h"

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

ExitCode command_screen(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    const AgentSettings *settings = values;
    const Screen *screen = settings->source ? read_saved(arena, settings->source, error)
                                            : read_live(arena, settings, error);
    if (!screen)
        return cli_exit_code(*error);
    if (settings->json)
        puts(json_doc_dump(arena, screen_to_json(arena, screen)));
    else
        fputs(screen_render(arena, screen), stdout);
    return EXIT_DONE;
}
