/* The store against a model of it: the first host owns a task, and the first record owns a step. */
#include "arbitrary.h"
#include "store/fixture.h"

enum { TASKS = 4, STEPS = 60, BATCHES = 60, LARGEST_BATCH = 16 };

typedef struct {
    GRand *source;
    Arena *arena;
    Store *store;
    const char *owners[TASKS];
    Pb__PlannerDecisionRecord *records[TASKS][1 + STEPS];
} Model;

static const char *const task_ids[TASKS] = {"a", "A", "a-1", "a.1"};

/* A new record, or a repeat of the one that its step has. */
static Pb__PlannerDecisionRecord *pick_record(Model *model, int task, int step)
{
    if (model->records[task][step] && g_rand_boolean(model->source))
        return model->records[task][step];
    Pb__PlannerDecisionRecord *record =
        arbitrary_message(model->source, model->arena, &pb__planner_decision_record__descriptor);
    record->task_id = task_ids[task];
    record->step_index = step;
    record->tool_name = "tap";
    return record;
}

static void report_some(Model *model)
{
    const char *host = arbitrary_below(model->source, 4) > 0 ? "usual" : "other";
    void *batch[LARGEST_BATCH + 1] = {0};
    bool is_refused[LARGEST_BATCH] = {0};
    for (int i = 0, count = 1 + arbitrary_below(model->source, LARGEST_BATCH); i < count; i++) {
        int task = arbitrary_below(model->source, TASKS);
        int step = 1 + arbitrary_below(model->source, STEPS);
        Pb__PlannerDecisionRecord **kept = &model->records[task][step];
        batch[i] = pick_record(model, task, step);
        if (!model->owners[task])
            model->owners[task] = host;
        is_refused[i] =
            model->owners[task] != host || (*kept && !arbitrary_is_same(*kept, batch[i]));
        if (!is_refused[i])
            *kept = batch[i];
    }
    const char **rejections = fixture_report(model->store, model->arena, host, batch);
    for (int i = 0; batch[i]; i++)
        assert_int_equal(rejections[i] != NULL, is_refused[i]);
}

/* 0 if there is none. */
static int step_after(const Model *model, int task, int step)
{
    while (++step <= STEPS && !model->records[task][step])
        ;
    return step <= STEPS ? step : 0;
}

/* With more records arriving between the pages. */
static void read_pages(Model *model, int task, GError **error)
{
    Pb__ListDecisionsRequest *request =
        message_new(model->arena, &pb__list_decisions_request__descriptor);
    request->task_id = task_ids[task];
    int step = 0;
    do {
        report_some(model);
        request->page_size = 1 + arbitrary_below(model->source, 40);
        const Pb__ListDecisionsResponse *page =
            store_list_decisions(model->store, VIEWER_SERVICE, model->arena, request, error);
        assert_ok(page);
        for (size_t i = 0; i < page->n_decisions; i++) {
            assert_true(step = step_after(model, task, step));
            assert_true(arbitrary_is_same(page->decisions[i], model->records[task][step]));
        }
        request->page_token = page->next_page_token;
        assert_int_equal(*request->page_token != '\0', step_after(model, task, step) > 0);
        assert_true(!*request->page_token || page->n_decisions == (size_t)request->page_size);
    } while (*request->page_token);
}

TEST(the_store_keeps_refuses_and_pages_as_its_model_does)
{
    Model model = {
        .source = arbitrary_source(arena), .arena = arena, .store = fixture_store(arena)};
    for (int i = 0; i < BATCHES; i++)
        read_pages(&model, i % TASKS, error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_store_keeps_refuses_and_pages_as_its_model_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
