#include "traces/content.h"

#include "base/json_doc.h"
#include "base/text.h"
#include "event/event.h"

enum { LONGEST_TEXT = 128 << 10 };

const char *content_text(Arena *arena, const char *text)
{
    return text ? text_shorten(arena, text, LONGEST_TEXT, EVENT_CUT_MARK) : NULL;
}

static void add_text(Attributes attributes, const char *key, const char *text)
{
    attribute_text(attributes, key, content_text(attributes.arena, text));
}

/* Takes the reference to `value`. */
static void add_json(Attributes attributes, const char *key, json_t *value)
{
    attribute_text(attributes, key,
                   json_doc_dump(attributes.arena, json_doc_adopt(attributes.arena, value)));
}

/* Returns `parts`, with one more unless there is no text. */
static json_t *with_part(json_t *parts, Arena *arena, const char *type, const char *text)
{
    if (text && *text)
        json_array_append_new(
            parts, json_pack("{ss ss}", "type", type, "content", content_text(arena, text)));
    return parts;
}

static json_t *text_parts(Arena *arena, const char *text)
{
    return with_part(json_array(), arena, "text", text);
}

static void add_input(Attributes attributes, const char *text)
{
    if (*text)
        add_json(
            attributes, "gen_ai.input.messages",
            json_pack("[{ss so}]", "role", "user", "parts", text_parts(attributes.arena, text)));
}

static void add_output(Attributes attributes, json_t *parts, const char *finish_reason)
{
    add_json(attributes, "gen_ai.output.messages",
             json_pack("[{ss so ss}]", "role", "assistant", "parts", parts, "finish_reason",
                       finish_reason));
}

void content_of_task(Attributes attributes, const Pb__Task *task)
{
    add_input(attributes, task->goal);
    if (task->summary)
        add_output(attributes, text_parts(attributes.arena, task->summary), "stop");
    add_text(attributes, "whytap.task.answer", task->answer);
    add_text(attributes, "whytap.task.app", task->app);
}

/* Arguments are stored as they were given, so they need not be JSON. */
static json_t *tool_call(Arena *arena, const Pb__PlannerDecisionRecord *decision)
{
    const char *text = content_text(arena, decision->arguments_json);
    json_t *arguments = json_loads(text, 0, NULL);
    return json_pack("{ss ss so}", "type", "tool_call", "name",
                     content_text(arena, decision->tool_name), "arguments",
                     arguments ? arguments : json_string(text));
}

void content_of_chat(Attributes attributes, const Pb__PlannerDecisionRecord *decision)
{
    Arena *arena = attributes.arena;
    if (*decision->system_prompt)
        add_json(attributes, "gen_ai.system_instructions",
                 text_parts(arena, decision->system_prompt));
    add_input(attributes, decision->user_prompt);
    json_t *parts = with_part(json_array(), arena, "reasoning", decision->thinking);
    json_array_append_new(with_part(parts, arena, "text", decision->rationale),
                          tool_call(arena, decision));
    add_output(attributes, parts, "tool_call");
}

void content_of_miss(Attributes attributes, const Pb__ModelMiss *miss)
{
    if (miss->reply)
        add_output(attributes, text_parts(attributes.arena, miss->reply), "error");
}

void content_of_action(Attributes attributes, const Pb__PlannerDecisionRecord *decision,
                       const Pb__StepResult *result)
{
    if (*decision->arguments_json)
        add_text(attributes, "gen_ai.tool.call.arguments", decision->arguments_json);
    add_text(attributes, "whytap.step.purpose", decision->purpose);
    add_text(attributes, "whytap.step.expected_outcome", decision->expected_outcome);
    add_text(attributes, "whytap.step.page", decision->page);
    if (result) {
        add_text(attributes, "whytap.step.target", result->target_label);
        add_text(attributes, "whytap.step.incident", result->incident);
    }
}
