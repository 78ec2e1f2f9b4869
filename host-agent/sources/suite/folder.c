#include "suite/folder.h"

#include "base/file.h"

static bool has(const FileSource *source, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    return g_file_test(file_source_path(source, arena, name), G_FILE_TEST_EXISTS);
}

static const char *read_text(const FileSource *source, Arena *arena, const char *name,
                             GError **error)
{
    return file_read_text(arena, file_source_path(source, arena, name), YAML_LARGEST_MIB, error);
}

static const char *local_path(const FileSource *source, Arena *arena, const char *name,
                              GError **error G_GNUC_UNUSED)
{
    return file_source_path(source, arena, name);
}

Suite *folder_read_suite(Arena *arena, const char *path, const json_t *overrides, GError **error)
{
    FileSource *source = ARENA_NEW(arena, FileSource, 1);
    *source = (FileSource){arena_adopt(arena, g_path_get_dirname(path), g_free), has, read_text,
                           local_path};
    const char *file =
        g_str_has_suffix(path, "/") ? "." : arena_adopt(arena, g_path_get_basename(path), g_free);
    return suite_read(arena, source, file, overrides, error);
}

const char *folder_write_recording(Arena *arena, const Suite *suite, const NewRecording *recording,
                                   GError **error)
{
    const char *path = file_source_path(suite->files, arena, recording->name);
    return file_write(path, recording->text, -1, error) ? path : NULL;
}
