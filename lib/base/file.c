#include "base/file.h"

#include "base/fault.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

GString *file_read(Arena *arena, const char *path, int limit_mib, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    GString *content = arena_string(arena);
    char block[BUFSIZ];
    while (file && !feof(file) && !ferror(file)) {
        g_string_append_len(content, block, (gssize)fread(block, 1, sizeof block, file));
        if (content->len > (size_t)limit_mib << 20)
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "%s is larger than %d MiB", path,
                              limit_mib);
    }
    if (!file || ferror(file))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "cannot read %s: %s", path,
                          g_strerror(errno));
    return content;
}

char *file_read_text(Arena *arena, const char *path, int limit_mib, GError **error)
{
    const GString *content = file_read(arena, path, limit_mib, error);
    if (!content)
        return NULL;
    char *text = content->str;
    gsize size = content->len;
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF"))
        text = arena_adopt(
            arena, g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL), g_free);

    const char *end = text;
    if (text && g_utf8_validate_len(text, size, &end))
        return text + (g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0);
    int line = 1;
    for (const char *at = text; at != end; at++)
        line += *at == '\n';
    return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                      "%s: line %d: this is not UTF-8; save the file as UTF-8", path, line);
}

/* The usual reasons why JSON that a person typed is refused. Jansson's position is just past the
 * token that it did not expect. */
static const char *explain_json_error(const char *text, const json_error_t *problem)
{
    if (problem->position < 1)
        return "";
    const char *token = text + problem->position - 1;
    const char *before = token;
    while (before > text && g_ascii_isspace(before[-1]))
        before--;
    if ((*token == '}' || *token == ']') && before > text && before[-1] == ',')
        return "; remove the comma after the last item";
    if (*token == '#' || (*token == '/' && (token[1] == '/' || token[1] == '*')))
        return "; remove the comment, since JSON has none";
    return "";
}

json_t *file_read_json(Arena *arena, const char *path, GError **error)
{
    const char *text = file_read_text(arena, path, 1, error);
    if (!text)
        return NULL;
    json_error_t problem;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (root)
        return json_doc_adopt(arena, root);
    char *quote = strstr(problem.text, " near '");
    if (quote)
        *quote = '\0';
    return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                      "%s: line %d, column %d: this is not plain JSON: %s%s", path, problem.line,
                      problem.column, problem.text, explain_json_error(text, &problem));
}

static bool write_in_place(const char *path, const char *bytes, gssize size)
{
    size_t length = size < 0 ? strlen(bytes) : (size_t)size;
    g_autoptr(FILE) file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length)
        return false;
    return fflush(file) == 0;
}

/* On failure, sets `cause` or else errno. */
static bool replace(const char *path, const char *bytes, gssize size, GError **cause)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return false;
    return g_file_set_contents(path, bytes, size, cause);
}

bool file_write(const char *path, const char *bytes, gssize size, GError **error)
{
    /* A link, a pipe or a device must stay what it is. */
    bool is_special =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
    g_autoptr(GError) cause = NULL;
    bool is_written =
        is_special ? write_in_place(path, bytes, size) : replace(path, bytes, size, &cause);
    if (!is_written)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "cannot write %s: %s", path,
                     cause ? cause->message : g_strerror(errno));
    return true;
}
