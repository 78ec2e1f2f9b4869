#include "tools/request.h"

#include "tools/catalog.h"

ToolRequest tool_request_finish(Arena *arena, ToolFinish finish)
{
    json_t *arguments = json_pack("{sb ss ss*}", "success", finish.success, "summary",
                                  finish.summary, "answer", finish.answer);
    return (ToolRequest){"finish", json_doc_adopt(arena, arguments)};
}

ToolRequest tool_request_open(Arena *arena, const char *place)
{
    if (g_uri_peek_scheme(place))
        return (ToolRequest){"open_url", json_doc_adopt(arena, json_pack("{ss}", "url", place))};
    return (ToolRequest){"open_app", json_doc_adopt(arena, json_pack("{ss}", "app", place))};
}

ToolRequest tool_request_scroll(Arena *arena, const char *direction, const ScreenElement *list)
{
    json_t *arguments = json_doc_adopt(arena, json_pack("{ss}", "direction", direction));
    if (list)
        json_object_set_new(arguments, "element", json_integer(list->id));
    return (ToolRequest){"scroll", arguments};
}

bool tool_read_finish(ToolFinish *finish, const char *name, const json_t *arguments)
{
    if (!tool_has(name, TOOL_ENDS_TASK))
        return false;
    *finish = (ToolFinish){
        .success = json_is_true(json_object_get(arguments, "success")),
        .summary = json_doc_text(arguments, "summary"),
        .answer = json_doc_text(arguments, "answer"),
    };
    return true;
}

const char *tool_read_input(const char *name, const json_t *arguments)
{
    return json_string_value(tool_argument_of_type(name, arguments, PARAMETER_INPUT, 0));
}
