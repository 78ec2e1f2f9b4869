#include "task/memory.h"

#include "base/fault.h"
#include "flow/offer.h"
#include "flow/page.h"
#include "flow/steps.h"
#include "learn/learn.h"
#include "message/message.h"
#include "secrets/secrets.h"
#include "skill/wording.h"
#include "task/follow.h"

enum { CALL_MS = 5000, MOST_MATCHES = 10 };

/* Below this, an offer would only lengthen the prompt. */
static const double LEAST_SCORE = 0.1;

static SkillClientCall skill_client_call(const Run *run, Deadline outer)
{
    return (SkillClientCall){run->task->skills.skill_client, run->arena,
                             deadline_within(outer, CALL_MS), false};
}

static GPtrArray *search(const Run *run)
{
    const Screen *screen = device_screen(run->device);
    GPtrArray *skills = arena_list(run->arena);
    Pb__SearchSkillsRequest *request =
        message_new(run->arena, &pb__search_skills_request__descriptor);
    request->query = run->task->goal;
    request->platform = page_platform(screen);
    request->app = page_app(run->arena, screen);
    request->limit = MOST_MATCHES;

    g_autoptr(GError) fault = NULL;
    const SkillClientCall call = skill_client_call(run, run->deadline);
    const Pb__SearchSkillsResponse *response = skill_client_search(&call, request, &fault);
    if (!response && !fault_is(fault, FAULT_UNIMPLEMENTED) && !fault_is(fault, FAULT_CANCELLED))
        g_warning("going on without skills: %s", fault->message);
    for (size_t i = 0; response && i < response->n_matches; i++) {
        const Pb__SkillMatch *match = response->matches[i];
        if (match->skill && (match->same_wording || match->score >= LEAST_SCORE))
            g_ptr_array_add(skills, match->skill);
    }
    return skills;
}

/* Anybody may have stored it, for any version of the agent. */
static bool is_usable(const Run *run, Skill *skill, GError **error)
{
    const Screen *screen = device_screen(run->device);
    return (!skill->platform || skill->platform == page_platform(screen)) &&
           skill_complete(skill, run->arena, error) &&
           flow_check(skill, page_platform(screen), error) &&
           secrets_check(run->task->device.secrets, "the skill",
                         flow_typed_texts(run->arena, skill), error);
}

static void choose(Run *run, const GPtrArray *candidates)
{
    GPtrArray *offers = arena_list(run->arena);
    Replay elsewhere = {0}; /* the first with the goal's wording that starts on another page */
    for (guint i = 0; i < candidates->len; i++) {
        g_autoptr(GError) fault = NULL;
        Skill *skill = candidates->pdata[i];
        const json_t *values = wording_match(run->arena, skill->wording, run->task->goal);
        const Replay replay = {skill,
                               .values = values ? values : skill_examples(run->arena, skill)};
        if (!is_usable(run, skill, &fault)) {
            if (values && fault)
                g_warning("the skill %s cannot be used: %s", skill->skill_id, fault->message);
        } else if (!replay_fits_page(&replay, device_screen(run->device))) {
            elsewhere = values && !elsewhere.skill ? replay : elsewhere;
        } else if (values) {
            follow_start(run, skill, values);
            return;
        } else if (offers->len < OFFER_MOST) {
            g_ptr_array_add(offers, skill);
        }
    }
    /* Its page may yet come, and if not, the model learns what it was about to do. */
    if (elsewhere.skill)
        follow_start(run, elsewhere.skill, elsewhere.values);
    else if (offers->len > 0)
        run->offers = offers;
}

void memory_recall(Run *run)
{
    const TaskSkills *skills = &run->task->skills;
    if ((skills->skill_client || skills->keep) && run->planner && run_is_in_scope(run))
        run->recording = recording_new(run->arena, device_screen(run->device));
    if (skills->file)
        follow_start(run, skills->file, skills->values);
    else if (skills->own || skills->skill_client)
        choose(run, skills->own ? skills->own : search(run));
}

/* The skill stopped early, and the model found nothing left to do: the trash was empty. That is no
 * failure, and half of a skill is no repair. */
static bool was_not_needed(const Run *run)
{
    const Replay *replay = &run->following.replay;
    if (!replay->skill || !run->following.mismatch || replay->next == replay->skill->n_steps)
        return false;
    for (guint i = run->world->events->len; i-- > 0;) {
        const WorldEvent *event = run->world->events->pdata[i];
        if (event->skill)
            return event->skill->step < replay->skill->n_steps ||
                   !g_str_equal(event->action, replay->skill->steps[replay->next]->tool_name);
        if (event->result && event->result->success && !tool_has(event->action, TOOL_READ_ONLY))
            return false;
    }
    return true;
}

/* A stop signal does not cut these short: the task is over, and they take a moment. */

static void count_replay(const Run *run)
{
    const Following *following = &run->following;
    const Skill *skill = following->replay.skill;
    /* The model may have picked the wrong skill. */
    if (!skill || !skill->record || following->is_steering ||
        (following->mismatch && (following->is_blameless || following->is_picked)))
        return;
    Pb__RecordReplayRequest *request =
        message_new(run->arena, &pb__record_replay_request__descriptor);
    request->skill_id = skill->skill_id;
    request->version = skill->record->version;
    request->task_id = run->world->task_id;
    request->failure = following->mismatch;

    g_autoptr(GError) fault = NULL;
    const SkillClientCall call = skill_client_call(run, DEADLINE_NEVER);
    if (!skill_client_record_replay(&call, request, &fault))
        g_warning("the skill's record lacks this replay: %s", fault->message);
}

static bool store(const Run *run, Skill *skill, const Lesson *lesson, GError **error)
{
    bool is_repair = lesson->repairs && g_str_equal(lesson->repairs->skill_id, skill->skill_id);
    Pb__PutSkillRequest *request = message_new(run->arena, &pb__put_skill_request__descriptor);
    request->skill = skill;
    skill->record = message_new(run->arena, &pb__skill_record__descriptor);
    skill->record->task_id = run->world->task_id;
    skill->record->origin = is_repair ? PB__SKILL_ORIGIN__SKILL_ORIGIN_REPAIRED
                                      : PB__SKILL_ORIGIN__SKILL_ORIGIN_LEARNED;

    const SkillClientCall call = skill_client_call(run, DEADLINE_NEVER);
    const Pb__PutSkillResponse *response = skill_client_put(&call, request, error);
    if (response && response->skill && response->skill->record)
        g_message("%s the skill %s, version %u: %s", is_repair ? "repaired" : "learned",
                  skill->skill_id, response->skill->record->version, skill->wording);
    return response != NULL;
}

static const char *without_secrets(const Run *run, const char *url)
{
    g_auto(GStrv) sides = g_regex_split_simple("(?<=://)[^/?#]*@", url, 0, 0);
    const char *bare = arena_adopt(run->arena, g_strjoinv("", sides), g_free);
    return secret_mask(run->arena, run->task->device.secrets, bare);
}

void memory_keep(Run *run, const Pb__TaskFinished *ending)
{
    const Task *task = run->task;
    const Following *following = &run->following;
    bool has_replayed = following->replay.skill && !following->is_picked;
    bool has_succeeded = ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED;
    if (has_succeeded && was_not_needed(run))
        return;
    count_replay(run);
    if (!run->recording || !has_succeeded || (has_replayed && !following->mismatch))
        return;

    const Lesson lesson = {
        .goal = task->goal,
        .recording = run->recording,
        .start = task->app ? without_secrets(run, task->app) : NULL,
        .answer = ending->answer,
        .summary = ending->summary,
        .repairs = has_replayed && !following->is_blameless ? following->replay.skill : NULL,
        .picks_are_fixed = following->lacks_item,
    };
    g_autoptr(GError) fault = NULL;
    Skill *skill = learn_skill(run->arena, &lesson, &fault);
    if (!skill || !(task->skills.keep ? task->skills.keep(task->skills.context, skill, &fault)
                                      : store(run, skill, &lesson, &fault)))
        g_message("the task is not kept as a skill: %s", fault->message);
}
