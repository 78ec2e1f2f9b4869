/* A suite with its flows. The text after a line of "=====" is the file part.yaml. */
#include "base/text.h"
#include "fuzz.h"
#include "language/interpreter.h"
#include "language/tool_arguments.h"
#include "suite/bundle.h"

#include <string.h>

#define SEPARATOR "\n=====\n"
#define SKILL \
    "{goal: 'Open {{item}}', parameters: {item: Mail}, steps: [{tool: tap, target: '{{item}}'}]}"

/* Whatever its conditions give, a flow has a value for each variable that a step uses, and a place
 * for each step. */
static void follow(Arena *arena, const Flow *flow, guint32 seed)
{
    enum { MOST_STEPS = 200 };
    Interpreter *interpreter = interpreter_new(arena, flow, variables_sample_built_ins(arena));
    for (int i = 0; i < MOST_STEPS && interpreter_due(interpreter); i++) {
        const Statement *due = interpreter_due(interpreter);
        const Values values = variables_select(arena, interpreter_scope(interpreter), due->names);
        g_assert(due->line > 0 && g_utf8_validate(due->file, -1, NULL));
        g_assert(json_object_size(values.plain) == due->names->len);
        if (due->kind == STATEMENT_TOOL)
            g_assert(json_is_object(tool_arguments_fill(arena, due, &values)));
        json_t *read = json_doc_adopt(arena, json_object());
        for (guint j = 0; due->outputs && j < due->outputs->len; j++)
            json_object_set_new(read, due->outputs->pdata[j], json_string("{{secret:PIN}}"));
        interpreter_set_read(interpreter, read);
        interpreter_pass(interpreter, seed >> i % 32 & 1);
    }
}

FUZZ()
{
    const char *text = text_mend(arena, bytes, size), *end = strstr(text, SEPARATOR);
    const char *part = end ? end + strlen(SEPARATOR) : "";
    BundleFile files[] = {
        {"suite.yaml", text, end ? (size_t)(end - text) : strlen(text)},
        {"part.yaml", part, strlen(part)},
        {"open.yaml", SKILL, strlen(SKILL)},
    };
    GPtrArray *bundle = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_ptr_array_add(bundle, &files[i]);

    g_autoptr(GError) error = NULL;
    const json_t *overrides = json_doc_adopt(arena, json_object());
    const Suite *suite =
        suite_read(arena, bundle_open(arena, bundle), "suite.yaml", overrides, &error);
    if (!suite) {
        g_assert(fault_is(error, FAULT_INVALID_ARGUMENT));
        g_assert(g_str_has_prefix(error->message, "suite.yaml, line ") ||
                 files[0].size > YAML_LARGEST_MIB << 20);
        return;
    }
    GHashTable *stems = arena_text_table(arena);
    for (guint i = 0; i < suite->cases->len; i++) {
        const SuiteCase *test = suite->cases->pdata[i];
        g_assert(g_utf8_validate(test->name, -1, NULL) && g_utf8_validate(test->goal, -1, NULL));
        /* No case may write over another's skills, or outside their folder. */
        g_assert(g_hash_table_add(stems, (char *)test->stem) &&
                 !strchr(strrchr(test->stem, '/'), '.'));
        if (test->flow)
            follow(arena, test->flow, g_str_hash(text));
    }
}
