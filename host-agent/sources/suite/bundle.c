#include "suite/bundle.h"

#include "base/file.h"
#include "base/text.h"
#include "suite/skill_files.h"

#include <glib/gstdio.h>
#include <string.h>

static const BundleFile *find(const GPtrArray *files, const char *name)
{
    for (guint i = 0; i < files->len; i++) {
        const BundleFile *file = files->pdata[i];
        if (g_str_equal(file->name, name))
            return file;
    }
    return NULL;
}

static void add(GPtrArray *files, Arena *arena, BundleFile file)
{
    BundleFile *copy = ARENA_NEW(arena, BundleFile, 1);
    *copy = file;
    g_ptr_array_add(files, copy);
}

static bool add_texts(GPtrArray *files, Arena *arena, const FileSource *source,
                      const GPtrArray *names, GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (find(files, name))
            continue;
        const char *text = source->read_text(source, arena, name, error);
        if (!text)
            return false;
        add(files, arena, (BundleFile){name, text, strlen(text)});
    }
    return true;
}

static bool add_uploads(GPtrArray *files, Arena *arena, const Suite *suite, GError **error)
{
    for (guint i = 0; i < suite->uploads->len; i++) {
        const char *name = ((const SuiteUpload *)suite->uploads->pdata[i])->file;
        if (find(files, name))
            continue;
        const char *path = suite->files->local_path(suite->files, arena, name, error);
        const GString *content = path ? file_read(arena, path, UPLOAD_FILE_MAX_MIB, error) : NULL;
        if (!content)
            return false;
        add(files, arena, (BundleFile){name, content->str, content->len});
    }
    return true;
}

GPtrArray *bundle_pack(Arena *arena, const SuiteCase *test, GError **error)
{
    const Suite *suite = test->suite;
    GPtrArray *files = arena_list(arena);
    if (!add_texts(files, arena, suite->files, suite->sources, error))
        return NULL;
    if (!add_texts(files, arena, suite->files, skill_files_list(arena, test), error))
        return NULL;
    return add_uploads(files, arena, suite, error) ? files : NULL;
}

typedef struct {
    FileSource base;
    const GPtrArray *files;
} Bundle;

static const BundleFile *require(const FileSource *source, const char *name, GError **error)
{
    const BundleFile *file = find(((const Bundle *)source)->files, name);
    if (!file)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "cannot read %s: it was not sent with the case", name);
    return file;
}

static bool has(const FileSource *source, const char *name)
{
    return require(source, name, NULL) != NULL;
}

static const char *read_text(const FileSource *source, Arena *arena, const char *name,
                             GError **error)
{
    const BundleFile *file = require(source, name, error);
    if (!file)
        return NULL;
    if (file->size > YAML_LARGEST_MIB << 20)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "%s is larger than %d MiB", name,
                          YAML_LARGEST_MIB);
    if (file->size == 0)
        return "";
    if (!text_is_sound(file->bytes, file->size))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "%s is not UTF-8; save the file as UTF-8",
                          name);
    const char *text = arena_copy(arena, file->bytes, file->size);
    return text + (g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0);
}

static void remove_path(void *path)
{
    g_remove(path);
    g_free(path);
}

/* The app sees the last part of the name, so that is kept. */
static const char *local_path(const FileSource *source, Arena *arena, const char *name,
                              GError **error)
{
    const BundleFile *file = require(source, name, error);
    if (!file)
        return NULL;
    g_autoptr(GError) cause = NULL;
    const char *folder = arena_adopt(arena, g_dir_make_tmp("whytap-XXXXXX", &cause), remove_path);
    if (!folder)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "cannot unpack %s: %s", name,
                          cause->message);
    g_autofree char *last = g_path_get_basename(name);
    const bool is_plain = last[strspn(last, "./")] != '\0';
    const char *path =
        arena_adopt(arena, g_build_filename(folder, is_plain ? last : "file", NULL), remove_path);
    return file_write(path, file->size ? file->bytes : "", (gssize)file->size, error) ? path : NULL;
}

const FileSource *bundle_open(Arena *arena, const GPtrArray *files)
{
    Bundle *bundle = ARENA_NEW(arena, Bundle, 1);
    *bundle = (Bundle){{".", has, read_text, local_path}, files};
    return &bundle->base;
}
