#include "deciders/skill_selection.h"

#include "base/fault.h"
#include "flow/page.h"
#include "flow/replay.h"
#include "flow/skill_offer.h"
#include "flow/steps.h"
#include "flow/value_use.h"
#include "message/message.h"
#include "secrets/secrets.h"
#include "skill/format.h"
#include "skill/wording.h"
#include "tools/catalog.h"

enum { SEARCH_TIMEOUT_MS = 5000, MOST_MATCHES = 10 };

/* Below this, an offer would only lengthen the prompt. */
static const double LEAST_SCORE = 0.1;

static bool check_secrets(const Skill *skill, const ScreenSecret *secrets, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return secrets_check(secrets, "the skill", flow_typed_texts(arena, skill), error);
}

static bool check_uploads(const Skill *skill, const json_t *values, const UploadFile *files,
                          GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < skill->n_steps; i++) {
        const Parameter *parameter = tool_file_parameter(tool_find(skill->steps[i]->tool_name));
        if (!parameter)
            continue;
        const char *name =
            json_doc_text(flow_arguments(arena, skill->steps[i], values), parameter->name);
        if (name && !upload_files_find(files, name, error)) {
            g_prefix_error(error, "the skill uploads \"%s\": ", name);
            return false;
        }
    }
    return true;
}

bool skill_source_check(const SkillSource *source, const DeviceSettings *device, GError **error)
{
    if (!source->file)
        return true;
    if (!check_secrets(source->file, device->secrets, error))
        return false;
    return check_uploads(source->file, source->file_values, device->files, error);
}

static GPtrArray *search(const SkillClient *client, const Run *run)
{
    Pb__SearchSkillsRequest *request =
        message_new(run->arena, &pb__search_skills_request__descriptor);
    request->query = run->spec->goal;
    request->platform = page_platform(run_screen(run));
    request->app = page_app(run->arena, run_screen(run));
    request->limit = MOST_MATCHES;
    request->newest_format = SKILL_NEWEST_FORMAT;

    g_autoptr(GError) error = NULL;
    GPtrArray *skills = arena_list(run->arena);
    const SkillClientCall call = {client, run->arena,
                                  deadline_within(run->deadline, SEARCH_TIMEOUT_MS), false};
    const Pb__SearchSkillsResponse *response = skill_client_search(&call, request, &error);
    if (!response) {
        if (!fault_is(error, FAULT_UNIMPLEMENTED) && !fault_is(error, FAULT_CANCELLED))
            g_warning("going on without skills: %s", error->message);
        return skills;
    }
    for (size_t i = 0; i < response->n_matches; i++) {
        const Pb__SkillMatch *match = response->matches[i];
        if (match->skill && (match->same_wording || match->score >= LEAST_SCORE))
            g_ptr_array_add(skills, match->skill);
    }
    return skills;
}

/* A stored skill is checked, because anyone may have stored it, for any version of the agent. */
static bool check_usable(Skill *skill, const Run *run, GError **error)
{
    if (!skill_complete(skill, run->arena, error))
        return false;
    if (!flow_check(skill, page_platform(run_screen(run)), error))
        return false;
    return check_secrets(skill, run->resources->device_settings.secrets, error);
}

/* Earlier releases learned skills that pass over a value of their goal. */
static const char *find_refusal(Arena *arena, const Skill *skill)
{
    if (skill->record && skill->record->origin == PB__SKILL_ORIGIN__SKILL_ORIGIN_WRITTEN)
        return NULL;
    const char *unused = flow_find_unused_quote(arena, skill);
    if (!unused)
        return NULL;
    return arena_printf(arena, "its goal names \"%s\", which none of its steps uses", unused);
}

/* Of the skills that have the goal's wording, the one with the lowest rank is replayed. One for
 * another page still counts, since that page may be loading. One with fewer parameters was learned
 * where the more general one did not work. */
static size_t rank_of(const SkillSelection *selection, bool starts_here)
{
    const size_t tier = 2 * (selection->refusal != NULL) + !starts_here;
    return tier * (SKILL_MOST_PARAMETERS + 1) + selection->skill->n_parameters;
}

static SkillSelection choose(const GPtrArray *candidates, const json_t *variables, const Run *run)
{
    const Screen *screen = run_screen(run);
    GPtrArray *offers = arena_list(run->arena);
    SkillSelection best = {0};
    size_t best_rank = G_MAXSIZE;
    for (guint i = 0; i < candidates->len; i++) {
        Skill *skill = candidates->pdata[i];
        if (skill->platform && skill->platform != page_platform(screen))
            continue;
        g_autoptr(GError) error = NULL;
        const json_t *values =
            wording_match_known(run->arena, skill->wording, run->spec->goal, variables);
        if (!check_usable(skill, run, &error)) {
            if (values)
                g_warning("the skill %s cannot be used: %s", skill->skill_id, error->message);
            continue;
        }

        const SkillSelection selection = {skill, values,
                                          .refusal = find_refusal(run->arena, skill)};
        const Replay replay = {skill,
                               .values = values ? values : skill_examples(run->arena, skill)};
        const bool starts_here = replay_fits_page(&replay, screen);
        if (values && rank_of(&selection, starts_here) < best_rank) {
            best = selection;
            best_rank = rank_of(&selection, starts_here);
        }
        if (!values && starts_here && !selection.refusal && offers->len < OFFER_MOST)
            g_ptr_array_add(offers, skill);
    }
    if (!best.skill && offers->len > 0)
        best.offers = offers;
    return best;
}

static bool check_file(const Skill *file, const Run *run, GError **error)
{
    const ProtobufCEnumDescriptor *type = &pb__platform__descriptor;
    const Pb__Platform platform = page_platform(run_screen(run));
    if (file->platform && file->platform != platform)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the skill is for %s and the device is %s; change its platform, or the device",
                     message_enum_name(run->arena, type, file->platform),
                     message_enum_name(run->arena, type, platform));
    if (!flow_check(file, platform, error))
        return false;
    return check_secrets(file, run->resources->device_settings.secrets, error);
}

bool skill_select(SkillSelection *selection, const SkillSource *source, const Run *run,
                  GError **error)
{
    *selection = (SkillSelection){0};
    if (source->file) {
        *selection = (SkillSelection){.skill = source->file, .values = source->file_values};
        return check_file(source->file, run, error);
    }
    if (source->candidates)
        *selection = choose(source->candidates, source->variables, run);
    else if (source->client)
        *selection = choose(search(source->client, run), source->variables, run);
    return true;
}
