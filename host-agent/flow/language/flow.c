#include "language/flow.h"

#include "language/tool_arguments.h"

const char *flow_platform_name(ScreenKind kind)
{
    static const char *const names[] = {
        [SCREEN_ANDROID] = "android", [SCREEN_IOS] = "ios", [SCREEN_WEB] = "web"};
    return names[kind];
}

bool statement_is_for(const Statement *statement, ScreenKind kind)
{
    return statement->platforms & 1 << kind;
}

bool statement_locate(const Flow *flow, const Statement *statement, GError **error)
{
    g_prefix_error(error, "line %d: ", statement->line);
    if (!g_str_equal(statement->file, flow->file))
        g_prefix_error(error, "line %d: %s, ", flow->line, statement->file);
    return false;
}

bool flow_check_platform(const Flow *flow, ScreenKind kind, GError **error)
{
    for (guint i = 0; i < flow->statements->len; i++) {
        const Statement *statement = flow->statements->pdata[i];
        if (statement->kind != STATEMENT_TOOL || !statement_is_for(statement, kind))
            continue;
        g_autoptr(GError) cause = NULL;
        if (tool_arguments_check(statement, kind, &cause))
            continue;
        (void)FAULT(error, FAULT_INVALID_ARGUMENT,
                    "%s; for other platforms, put the step under `if: {platform: NAME}`",
                    cause->message);
        return statement_locate(flow, statement, error);
    }
    return true;
}
