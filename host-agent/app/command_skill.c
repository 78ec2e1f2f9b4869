/* The `skill` commands. They use the skill store that `run` would with the same settings. */
#include "app/commands.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/text.h"
#include "flow/skill_file.h"
#include "flow/value_use.h"
#include "message/message.h"
#include "skill_loader/skill_loader.h"

#include <stdio.h>

static bool open_skill_client(SkillClientCall *call, Arena *arena, const AgentSettings *settings,
                              GError **error)
{
    Deadline deadline = deadline_within(wiring_stop(arena), settings->cloud_timeout_seconds * 1000);
    *call = (SkillClientCall){wiring_skill_client(arena, settings, error), arena, deadline,
                              .is_by_hand = true};
    return call->skill_client != NULL;
}

/* Appends to `rows`. `match` is NULL outside a search. */
static void add_row(json_t *rows, Arena *arena, const Skill *skill, const Pb__SkillMatch *match)
{
    const Pb__SkillRecord *record =
        skill->record ? skill->record : message_new(arena, &pb__skill_record__descriptor);
    json_t *row = json_pack(
        "{ss ss ss ss? ss ss? sI sb sI sI}", "skill_id", skill->skill_id, "goal", skill->goal,
        "wording", skill->wording, "platform",
        skill->platform ? message_enum_name(arena, &pb__platform__descriptor, skill->platform)
                        : NULL,
        "app", skill->app, "state",
        message_enum_name(arena, &pb__skill_state__descriptor, record->state), "version",
        (json_int_t)record->version, "trusted", record->trusted, "clean_replays",
        (json_int_t)record->clean_replays, "failed_replays", (json_int_t)record->failed_replays);
    if (match)
        json_object_update_new(
            row, json_pack("{sf sb}", "score", match->score, "same_wording", match->same_wording));
    json_array_append_new(rows, row);
}

static void print_row(Arena *arena, const json_t *row)
{
    const char *state = json_doc_text(row, "state");
    const json_t *score = json_object_get(row, "score");
    printf("%s\n  %s\n  version %" JSON_INTEGER_FORMAT ", %s, replays: %" JSON_INTEGER_FORMAT
           " clean and %" JSON_INTEGER_FORMAT " failed%s\n",
           text_printable(arena, json_doc_text(row, "skill_id")),
           text_printable(arena, json_doc_text(row, "wording")),
           json_integer_value(json_object_get(row, "version")), state ? state : "unknown",
           json_integer_value(json_object_get(row, "clean_replays")),
           json_integer_value(json_object_get(row, "failed_replays")),
           score ? arena_printf(arena, ", score %.2f", json_real_value(score)) : "");
}

static ExitCode print_rows(Arena *arena, const AgentSettings *settings, json_t *rows)
{
    if (settings->json)
        puts(json_doc_dump(arena, json_doc_adopt(arena, json_pack("{sO}", "skills", rows))));
    else if (json_array_size(rows) == 0)
        g_message("no skill was found %s",
                  settings_share_decisions(settings) ? "in the cloud" : "on this host");
    for (size_t i = 0; !settings->json && i < json_array_size(rows); i++)
        print_row(arena, json_array_get(rows, i));
    return EXIT_DONE;
}

static ExitCode print_skill(Arena *arena, const AgentSettings *settings, const Skill *skill)
{
    json_t *rows = json_doc_adopt(arena, json_array());
    if (skill)
        add_row(rows, arena, skill, NULL);
    return print_rows(arena, settings, rows);
}

ExitCode command_skill_list(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                            GError **error)
{
    SkillClientCall call;
    if (!open_skill_client(&call, arena, values, error))
        return cli_exit_code(*error);
    json_t *rows = json_doc_adopt(arena, json_array());
    Pb__ListSkillsRequest *request = message_new(arena, &pb__list_skills_request__descriptor);
    do {
        const Pb__ListSkillsResponse *page = skill_client_list(&call, request, error);
        if (!page)
            return cli_exit_code(*error);
        for (size_t i = 0; i < page->n_skills; i++)
            add_row(rows, arena, page->skills[i], NULL);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    return print_rows(arena, values, rows);
}

ExitCode command_skill_search(Arena *arena, const void *values, const char *goal, GError **error)
{
    SkillClientCall call;
    Pb__SearchSkillsRequest *request = message_new(arena, &pb__search_skills_request__descriptor);
    request->query = flag_text(arena, goal);
    request->include_inactive = true;
    const Pb__SearchSkillsResponse *found = open_skill_client(&call, arena, values, error)
                                                ? skill_client_search(&call, request, error)
                                                : NULL;
    if (!found)
        return cli_exit_code(*error);
    if (found->words_only)
        g_message("searched by words alone: %s", found->words_only);
    json_t *rows = json_doc_adopt(arena, json_array());
    for (size_t i = 0; i < found->n_matches; i++) {
        if (found->matches[i]->skill)
            add_row(rows, arena, found->matches[i]->skill, found->matches[i]);
    }
    return print_rows(arena, values, rows);
}

ExitCode command_skill_export(Arena *arena, const void *values, const char *id, GError **error)
{
    SkillClientCall call;
    Pb__GetSkillRequest *request = message_new(arena, &pb__get_skill_request__descriptor);
    request->skill_id = flag_text(arena, id);
    request->version = (guint32)((const AgentSettings *)values)->skill_version;
    const Pb__GetSkillResponse *found = open_skill_client(&call, arena, values, error)
                                            ? skill_client_get(&call, request, error)
                                            : NULL;
    if (!found)
        return cli_exit_code(*error);
    if (found->skill)
        fputs(skill_file_write(arena, found->skill), stdout);
    return EXIT_DONE;
}

ExitCode command_skill_import(Arena *arena, const void *values, const char *path, GError **error)
{
    SkillClientCall call;
    Pb__PutSkillRequest *request = message_new(arena, &pb__put_skill_request__descriptor);
    request->skill = skill_file_read(arena, path, error);
    const Pb__PutSkillResponse *stored =
        request->skill && open_skill_client(&call, arena, values, error)
            ? skill_client_put(&call, request, error)
            : NULL;
    return stored ? print_skill(arena, values, stored->skill) : cli_exit_code(*error);
}

static Skill *store_again(Arena *arena, const AgentSettings *settings, const char *id,
                          GError **error)
{
    if (!settings->skill_version)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "say which version to go back to, with --skill-version N");
    SkillClientCall call;
    if (!open_skill_client(&call, arena, settings, error))
        return NULL;
    Pb__GetSkillRequest *get = message_new(arena, &pb__get_skill_request__descriptor);
    get->skill_id = flag_text(arena, id);
    get->version = (guint32)settings->skill_version;
    const Pb__GetSkillResponse *found = skill_client_get(&call, get, error);
    if (!found)
        return NULL;

    Skill *skill = found->skill;
    if (!skill || !skill->record)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "the cloud's reply has no skill");
    const char *unused = flow_find_unused_quote(arena, skill);
    if (unused && skill->record->origin != PB__SKILL_ORIGIN__SKILL_ORIGIN_WRITTEN)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "that version could act on the wrong item, since none of its steps uses "
                          "\"%s\"; export it, fix its targets, and import it",
                          unused);

    Pb__PutSkillRequest *put = message_new(arena, &pb__put_skill_request__descriptor);
    put->skill = skill;
    skill->record = NULL; /* a person has chosen it, so it counts as written */
    const Pb__PutSkillResponse *stored = skill_client_put(&call, put, error);
    if (stored && !stored->skill)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "the cloud's reply has no skill");
    return stored ? stored->skill : NULL;
}

ExitCode command_skill_revert(Arena *arena, const void *values, const char *id, GError **error)
{
    Skill *skill = store_again(arena, values, id, error);
    return skill ? print_skill(arena, values, skill) : cli_exit_code(*error);
}

static ExitCode switch_skill(Arena *arena, const void *values, const char *id, bool active,
                             GError **error)
{
    SkillClientCall call;
    Pb__SwitchSkillRequest *request = message_new(arena, &pb__switch_skill_request__descriptor);
    request->skill_id = flag_text(arena, id);
    request->active = active;
    const Pb__SwitchSkillResponse *switched = open_skill_client(&call, arena, values, error)
                                                  ? skill_client_switch(&call, request, error)
                                                  : NULL;
    return switched ? print_skill(arena, values, switched->skill) : cli_exit_code(*error);
}

ExitCode command_skill_enable(Arena *arena, const void *values, const char *id, GError **error)
{
    return switch_skill(arena, values, id, true, error);
}

ExitCode command_skill_disable(Arena *arena, const void *values, const char *id, GError **error)
{
    return switch_skill(arena, values, id, false, error);
}

ExitCode command_skill_delete(Arena *arena, const void *values, const char *id, GError **error)
{
    SkillClientCall call;
    Pb__DeleteSkillRequest *request = message_new(arena, &pb__delete_skill_request__descriptor);
    request->skill_id = flag_text(arena, id);
    return open_skill_client(&call, arena, values, error) &&
                   skill_client_delete(&call, request, error)
               ? EXIT_DONE
               : cli_exit_code(*error);
}
