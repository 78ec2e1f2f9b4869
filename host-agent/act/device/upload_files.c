#include "device/upload_files.h"

#include "base/fault.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static size_t count_files(const UploadFile *files)
{
    size_t count = 0;
    while (files && files[count].name)
        count++;
    return count;
}

static bool check_file(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is not a regular file", path);
    if (status.st_size > (gint64)UPLOAD_FILE_MAX_MIB << 20)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is larger than the limit of %d MiB", path,
                     UPLOAD_FILE_MAX_MIB);
    return true;
}

bool upload_files_add(Arena *arena, const UploadFile **files, const char *name, const char *path,
                      GError **error)
{
    if (!g_utf8_validate(name, -1, NULL) ||
        !g_regex_match_simple("\\A[\\w.-]{1,64}\\z", name, 0, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a file's name must be 1 to 64 letters, digits, `.`, `_` or `-`");
    if (!check_file(path, error))
        return false;
    const size_t count = count_files(*files);
    UploadFile *longer = ARENA_NEW(arena, UploadFile, count + 2);
    for (size_t i = 0; i < count; i++)
        longer[i] = (*files)[i];
    longer[count] = (UploadFile){arena_strdup(arena, name), arena_strdup(arena, path)};
    *files = longer;
    return true;
}

const UploadFile *upload_files_find(const UploadFile *files, const char *name, GError **error)
{
    for (const UploadFile *file = files; file && file->name; file++) {
        if (g_str_equal(file->name, name))
            return file;
    }
    g_autoptr(Arena) arena = arena_new();
    const char *const *names = upload_files_names(arena, files);
    if (!names)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "no file was given; name one with --file NAME=PATH");
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                      "that file was not given with --file; the files are: %s", list);
}

const char *const *upload_files_names(Arena *arena, const UploadFile *files)
{
    const size_t count = count_files(files);
    if (count == 0)
        return NULL;
    const char **names = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        names[i] = files[i].name;
    return names;
}
