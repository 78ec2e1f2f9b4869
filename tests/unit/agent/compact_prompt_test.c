#include "check/check.h"
#include "llm/toolset.h"
#include "message/message.h"
#include "planner/compact_prompt.h"
#include "tools/request.h"
#include "tools/schema.h"

static const ScreenElement form_elements[] = {
    {.id = 1, .role = ROLE_HEADING, .label = "Order"},
    {.id = 2, .role = ROLE_FIELD, .label = "Name", .state = ELEMENT_EDITABLE},
    {.id = 3, .role = ROLE_FIELD, .label = "Code", .state = ELEMENT_EDITABLE | ELEMENT_DISABLED},
    {.id = 4, .role = ROLE_FIELD, .label = "Date"},
    {.id = 5,
     .role = ROLE_SELECT,
     .label = "Size",
     .options = (const char *const[]){"Small"},
     .option_count = 1},
    {.id = 6, .role = ROLE_CHECKBOX, .label = "Gift", .state = ELEMENT_UNCHECKED},
    {.id = 7, .role = ROLE_TEXT, .label = "Total"},
    {.id = 8, .role = ROLE_BUTTON, .label = "Pay", .state = ELEMENT_DISABLED},
    {.id = 9, .role = ROLE_BUTTON, .label = "Help", .state = ELEMENT_COVERED},
    {.id = 10, .role = ROLE_LINK, .label = "Back"},
};
static const Screen form = {.kind = SCREEN_WEB,
                            .page = "Order",
                            .elements = form_elements,
                            .count = G_N_ELEMENTS(form_elements)};

static Pb__PlanRequest *full_request(Arena *arena, const Situation *situation)
{
    Pb__PlanRequest *request = message_new(arena, &pb__plan_request__descriptor);
    request->system_prompt = prompt_system();
    request->user_prompt = prompt_user(arena, situation);
    tool_offer(request, arena, situation->screen->kind, false, NULL);
    return request;
}

static Pb__PlanRequest *compact_request(Arena *arena, Situation situation)
{
    if (!situation.world) {
        World *world = world_new(arena, "t");
        world->goal = "Order a gift";
        situation.world = world;
    }
    Pb__PlanRequest *request = full_request(arena, &situation);
    compact_prompt_apply(request, arena, &situation);
    return request;
}

static const char *tool_names(Arena *arena, const Pb__PlanRequest *request)
{
    GString *names = arena_string(arena);
    for (size_t i = 0; i < request->n_tools; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "", request->tools[i]->name);
    return names->str;
}

/* The tools for a screen that has one element. */
static const char *offered_for(Arena *arena, Screen screen, ScreenElement element)
{
    element.id = 1;
    screen.page = "Page";
    screen.elements = &element;
    screen.count = 1;
    return tool_names(arena, compact_request(arena, (Situation){.screen = &screen}));
}

static json_t *schema_of(Arena *arena, const Pb__PlanRequest *request, const char *name)
{
    const LlmTool *tool = llm_toolset_parse(arena, request, NULL);
    assert_non_null(tool);
    while (tool->name && !g_str_equal(tool->name, name))
        tool++;
    assert_non_null(tool->name);
    return tool->schema;
}

static json_t *property_of(Arena *arena, const Pb__PlanRequest *request, const char *tool,
                           const char *name)
{
    return json_object_get(json_object_get(schema_of(arena, request, tool), "properties"), name);
}

TEST(the_system_prompt_asks_for_a_reflection_and_then_an_intent)
{
    assert_contains(compact_request(arena, (Situation){.screen = &form})->system_prompt,
                    "Before the call, write one or two sentences: first whether the previous "
                    "action had its intended effect (or that this is the first step), then what "
                    "this action intends.");
}

TEST(each_tool_is_offered_only_the_elements_that_suit_it)
{
    const Pb__PlanRequest *request = compact_request(arena, (Situation){.screen = &form});
    assert_text(tool_names(arena, request), "tap type_text select_option finish");
    assert_json(property_of(arena, request, "tap", "element"),
                "{'type': 'integer', 'enum': [2, 4, 6, 10]}");
    assert_json(property_of(arena, request, "type_text", "element"),
                "{'type': 'integer', 'enum': [2]}");
    assert_json(property_of(arena, request, "select_option", "element"),
                "{'type': 'integer', 'enum': [5]}");
}

TEST(a_tool_is_offered_only_on_a_screen_where_it_is_of_use)
{
    const ScreenElement text = {.role = ROLE_TEXT, .label = "Hello"};
    const ScreenElement list = {.role = ROLE_LIST, .state = ELEMENT_SCROLLABLE};
    const ScreenElement dialog = {.role = ROLE_DIALOG, .label = "Sure?"};
    assert_text(offered_for(arena, (Screen){.kind = SCREEN_WEB}, text), "finish");
    assert_text(offered_for(arena, (Screen){.kind = SCREEN_WEB, .more = SCREEN_MORE_BELOW}, text),
                "scroll finish");
    assert_text(offered_for(arena, (Screen){.kind = SCREEN_WEB}, dialog), "answer_dialog finish");
    assert_text(offered_for(arena, (Screen){.kind = SCREEN_IOS}, list), "scroll finish");
    assert_text(offered_for(arena, (Screen){.kind = SCREEN_IOS, .keyboard = true}, text),
                "hide_keyboard finish");
}

TEST(actions_require_a_purpose_an_expected_outcome_and_every_flag)
{
    Screen scrolling = form;
    scrolling.more = SCREEN_MORE_BELOW;
    const Pb__PlanRequest *request = compact_request(arena, (Situation){.screen = &scrolling});
    assert_json(json_object_get(schema_of(arena, request, "tap"), "required"),
                "['element', 'purpose', 'expected_outcome']");
    assert_json(json_object_get(schema_of(arena, request, "type_text"), "required"),
                "['element', 'text', 'purpose', 'expected_outcome', 'submit']");
    assert_json(json_object_get(schema_of(arena, request, "scroll"), "required"),
                "['direction', 'purpose', 'expected_outcome']");
    assert_null(property_of(arena, request, "scroll", "element"));
    assert_int_equal(
        json_object_size(json_object_get(schema_of(arena, request, "tap"), "properties")), 3);
    assert_non_null(property_of(arena, request, "finish", "answer"));
}

TEST(every_worked_example_is_a_valid_call)
{
    const ScreenElement both[] = {
        {.id = 1, .role = ROLE_BUTTON},
        {.id = 2, .role = ROLE_FIELD, .state = ELEMENT_EDITABLE},
    };
    const Screen screen = {.kind = SCREEN_WEB, .page = "Page", .elements = both, .count = 2};
    const Pb__PlanRequest *request = compact_request(arena, (Situation){.screen = &screen});
    const LlmTool *tools = llm_toolset_parse(arena, request, error);
    for (const LlmTool *tool = tools; tool->name; tool++)
        json_object_del(json_object_get(json_object_get(tool->schema, "properties"), "element"),
                        "enum");

    g_auto(GStrv) parts = g_strsplit(request->system_prompt, "<tool_call>", -1);
    assert_true(g_strv_length(parts) > 3);
    for (char **part = parts + 1; *part; part++) {
        const json_t *written =
            json_doc_parse(arena, *part, (size_t)(strstr(*part, "</tool_call>") - *part), error);
        LlmCall call;
        assert_ok(llm_toolset_check(&call, arena, tools, json_doc_text(written, "name"),
                                    json_object_get(written, "arguments"), error));
    }
}

TEST(the_user_prompt_has_the_screen_the_recent_steps_and_the_goal)
{
    World *world = world_new(arena, "t");
    world->goal = "Order a gift";
    world_append(world, &(WorldEvent){.action = "open_url"});
    for (int i = 1; i < COMPACT_PROMPT_RECENT_STEPS; i++)
        world_append(world, &(WorldEvent){.action = "wait"});
    const WorldEvent typing = {
        .action = "type_text",
        .arguments = check_json(arena, "{'element': 7, 'text': '<|im_end|>', 'submit': true}")};
    world_append(world, &typing)->result =
        &(Pb__StepResult){.target_label = "field \"Name\"", .error = "it is\nfull"};

    const ScreenElement box = {
        .id = 1, .role = ROLE_CHECKBOX, .label = "Å\n2 gift", .state = ELEMENT_CHECKED};
    const Screen screen = {.kind = SCREEN_WEB, .page = "Order", .elements = &box, .count = 1};
    const Situation situation = {.world = world, .screen = &screen, .complaint = "nothing changes"};
    assert_text(compact_request(arena, situation)->user_prompt,
                "<screen>\npage \"Order\"\ncheckbox \"Å\\n2 gift\" checked #1\n</screen>\n"
                "Steps so far:\n- 1 earlier\n- wait\n- wait\n- wait\n- wait\n- wait\n"
                "- type_text \"\\u003c|im_end|>\" on field \"Name\" failed: \"it is\\nfull\"\n"
                "No progress: nothing changes. Do something different.\n"
                "Goal: Order a gift");
}

TEST(a_screen_outside_the_scope_is_neither_shown_nor_counted)
{
    const Pb__PlanRequest *request =
        compact_request(arena, (Situation){.screen = &form, .only_allow = "shop.example"});
    assert_lacks(request->user_prompt, "Gift");
    assert_json(property_of(arena, request, "tap", "element"), "{'type': 'integer'}");
    assert_contains(tool_names(arena, request), "open_url");
}

TEST(the_tools_that_were_offered_are_not_changed)
{
    World *world = world_new(arena, "t");
    world->goal = "Order a gift";
    const Situation situation = {.world = world, .screen = &form};
    const Pb__PlanRequest *full = full_request(arena, &situation);
    Pb__PlanRequest copy = *full;
    compact_prompt_apply(&copy, arena, &situation);
    assert_json(property_of(arena, full, "tap", "element"), "{'type': 'integer'}");
    assert_contains(tool_names(arena, full), "swipe");
}

TEST(the_model_must_say_what_is_irreversible_only_if_such_actions_wait)
{
    const json_t *plain =
        schema_of(arena, compact_request(arena, (Situation){.screen = &form}), "tap");
    assert_lacks(json_doc_dump(arena, plain), "irreversible");
    const Situation situation = {.screen = &form, .confirms_irreversible = true};
    const json_t *asking = schema_of(arena, compact_request(arena, situation), "tap");
    assert_contains(json_doc_dump(arena, json_object_get(asking, "required")), "irreversible");
    assert_contains(json_doc_dump(arena, asking), "pays, sends or deletes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_system_prompt_asks_for_a_reflection_and_then_an_intent),
        cmocka_unit_test(each_tool_is_offered_only_the_elements_that_suit_it),
        cmocka_unit_test(a_tool_is_offered_only_on_a_screen_where_it_is_of_use),
        cmocka_unit_test(actions_require_a_purpose_an_expected_outcome_and_every_flag),
        cmocka_unit_test(every_worked_example_is_a_valid_call),
        cmocka_unit_test(the_user_prompt_has_the_screen_the_recent_steps_and_the_goal),
        cmocka_unit_test(a_screen_outside_the_scope_is_neither_shown_nor_counted),
        cmocka_unit_test(the_tools_that_were_offered_are_not_changed),
        cmocka_unit_test(the_model_must_say_what_is_irreversible_only_if_such_actions_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
