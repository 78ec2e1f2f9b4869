#include "check/check.h"
#include "message/message.h"
#include "world/world.h"

TEST(an_event_takes_the_page_that_is_current_when_it_is_appended)
{
    World *world = world_new(arena, "t");
    const WorldEvent *blind = world_append(world, &(WorldEvent){.action = "tap"});
    world->page = "Settings";
    const WorldEvent *first =
        world_append(world, &(WorldEvent){.action = "tap", .page = "ignored"});
    world->page = "Display";
    assert_text(blind->page, NULL);
    assert_text(first->page, "Settings");
}

TEST(an_event_serialises_with_any_of_its_optional_parts_absent)
{
    const char *keys[] = {"scene_summary", "rationale", "thinking", "page"};
    for (int present = 0; present < 16; present++) {
        const char *values[4];
        for (int i = 0; i < 4; i++)
            values[i] = present & 1 << i ? keys[i] : NULL;
        World *world = world_new(arena, "t");
        world->page = values[3];
        const json_t *json =
            world_event_to_json(arena, world_append(world, &(WorldEvent){.action = "tap",
                                                                         .scene_summary = values[0],
                                                                         .rationale = values[1],
                                                                         .thinking = values[2]}));
        for (int i = 0; i < 4; i++) {
            assert_text(json_doc_text(json, keys[i]), values[i]);
            assert_int_equal(json_is_null(json_object_get(json, keys[i])), !values[i]);
        }
    }
}

TEST(arguments_purpose_and_expected_outcome_survive_into_the_world)
{
    World *world = world_new(arena, "t");
    {
        g_autoptr(Arena) step = arena_new();
        Pb__PlannerDecisionRecord *record =
            message_new(step, &pb__planner_decision_record__descriptor);
        record->tool_name = "tap";
        record->arguments_json = "{\"element\":3}";
        record->purpose = "open it";
        record->expected_outcome = "it opens";
        world_apply(world, event_new(step, message_copy(step, &record->base)));
    }
    const json_t *json = world_event_to_json(arena, world_last_event(world));
    assert_json(json_object_get(json, "arguments"), "{'element': 3}");
    assert_text(json_doc_text(json, "purpose"), "open it");
    assert_text(json_doc_text(json, "expected_outcome"), "it opens");
    assert_true(json_is_null(json_object_get(json, "success")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_takes_the_page_that_is_current_when_it_is_appended),
        cmocka_unit_test(an_event_serialises_with_any_of_its_optional_parts_absent),
        cmocka_unit_test(arguments_purpose_and_expected_outcome_survive_into_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
