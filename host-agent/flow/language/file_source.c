#include "language/file_source.h"

const char *file_source_path(const FileSource *source, Arena *arena, const char *name)
{
    if (g_path_is_absolute(name) || g_str_equal(source->folder, "."))
        return name;
    return arena_adopt(arena, g_build_filename(source->folder, name, NULL), g_free);
}

const char *file_source_resolve(Arena *arena, const char *from, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *joined =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        const bool can_go_up = kept->len > 0 && !g_str_equal(kept->pdata[kept->len - 1], "..");
        if (g_str_equal(*part, "..") && can_go_up)
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (**part && !g_str_equal(*part, "."))
            g_ptr_array_add(kept, *part);
    }
    g_ptr_array_add(kept, NULL);
    g_autofree char *name = g_strjoinv("/", (char **)kept->pdata);
    return arena_printf(arena, "%s%s", g_path_is_absolute(joined) ? "/" : "", name);
}
