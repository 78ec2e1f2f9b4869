/* A host's own skill store. The rules that it shares with the cloud's are in tests/e2e/skill
 * store.test.js. */
#include "check/check.h"
#include "fakes/scripted_peer.h"
#include "message/message.h"
#include "skill_store/skill_store.h"

#include <sys/stat.h>

enum { WRITERS = 4, PUTS_EACH = 10 };

static const SkillStoreCall *open_skill_store(Arena *arena, const char *path,
                                              EmbeddingSettings settings, GError **error)
{
    SkillStore *skill_store = arena_adopt(arena, skill_store_open(path, &settings, error),
                                          (GDestroyNotify)skill_store_free);
    SkillStoreCall *call = ARENA_NEW(arena, SkillStoreCall, 1);
    *call = (SkillStoreCall){
        .skill_store = skill_store, .arena = arena, .deadline = DEADLINE_NEVER, .author = "me"};
    return skill_store ? call : NULL;
}

static const void *put(const SkillStoreCall *call, const char *goal, const char *tool,
                       GError **error)
{
    Pb__FlowStep *step = message_new(call->arena, &pb__flow_step__descriptor);
    step->tool_name = tool;
    Pb__PutSkillRequest *request = message_new(call->arena, &pb__put_skill_request__descriptor);
    request->skill = message_new(call->arena, &pb__skill__descriptor);
    request->skill->goal = goal;
    request->skill->n_steps = 1;
    request->skill->steps = &step;
    return skill_store_put(call, request, error);
}

static const Pb__SearchSkillsResponse *search(const SkillStoreCall *call, const char *query)
{
    GError *fault = NULL, **error = &fault;
    Pb__SearchSkillsRequest *request =
        message_new(call->arena, &pb__search_skills_request__descriptor);
    request->query = query;
    const Pb__SearchSkillsResponse *response = skill_store_search(call, request, error);
    assert_ok(response);
    return response;
}

TEST(a_new_skill_store_is_private_and_keeps_what_is_put)
{
    const char *path = arena_printf(arena, "%s/new/skills.db", check_folder(arena));
    {
        g_autoptr(Arena) first = arena_new();
        const SkillStoreCall *call = open_skill_store(first, path, (EmbeddingSettings){0}, error);
        assert_ok(call && put(call, "Open the cart", "tap", error));
    }
    struct stat status;
    assert_true(stat(path, &status) == 0 && (status.st_mode & 077) == 0);
    const Pb__SearchSkillsResponse *found =
        search(open_skill_store(arena, path, (EmbeddingSettings){0}, error), "open the cart.");
    assert_true(found->n_matches == 1 && found->matches[0]->same_wording);
    assert_text(found->matches[0]->skill->record->author, "me");
}

static void *open_and_put(void *path)
{
    g_autoptr(Arena) arena = arena_new();
    GError *error = NULL;
    const SkillStoreCall *call = open_skill_store(arena, path, (EmbeddingSettings){0}, &error);
    for (int i = 0; i < PUTS_EACH && !error; i++)
        put(call, "Open the cart", arena_adopt(arena, g_uuid_string_random(), g_free), &error);
    return error;
}

TEST(shelves_that_share_a_new_file_lose_no_version)
{
    char *path = arena_printf(arena, "%s/skills.db", check_folder(arena));
    GThread *writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        writers[i] = g_thread_new("writer", open_and_put, path);
    for (int i = 0; i < WRITERS; i++)
        assert_ok(!(*error = g_thread_join(writers[i])));
    const Pb__SearchSkillsResponse *found =
        search(open_skill_store(arena, path, (EmbeddingSettings){0}, error), "cart");
    assert_int_equal(found->matches[0]->skill->record->version, WRITERS * PUTS_EACH);
}

TEST(skills_from_before_the_endpoint_are_embedded_for_the_first_search)
{
    const char *path = arena_printf(arena, "%s/skills.db", check_folder(arena));
    assert_ok(
        put(open_skill_store(arena, path, (EmbeddingSettings){0}, error), "Dark", "tap", error));
    ScriptedPeer *peer = scripted_peer_start(arena);
    SCRIPT(peer, .json = "{'data': [{'embedding': [0.6, -0.8]}]}", .repeats = true);
    const SkillStoreCall *call = open_skill_store(
        arena, path, (EmbeddingSettings){scripted_peer_url(peer), "m", NULL}, error);
    assert_null(search(call, "Night")->words_only);
    assert_float_equal(search(call, "Night")->matches[0]->score, 0.8, 0.001);
}

TEST(a_file_that_is_no_skill_store_is_refused)
{
    const char *path = check_file(arena, "skills.db", "These are my notes, and no database.");
    assert_fault(open_skill_store(arena, path, (EmbeddingSettings){0}, error), FAULT_DATA_LOSS,
                 path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_skill_store_is_private_and_keeps_what_is_put),
        cmocka_unit_test(shelves_that_share_a_new_file_lose_no_version),
        cmocka_unit_test(skills_from_before_the_endpoint_are_embedded_for_the_first_search),
        cmocka_unit_test(a_file_that_is_no_skill_store_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
