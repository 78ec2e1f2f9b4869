#include "task/step_screenshot.h"

#include "base/fault.h"
#include "message/message.h"

enum { MOST_ERRORS_IN_A_ROW = 3 };

void step_screenshot_start(const Run *run, Step *step, bool is_for_model)
{
    const bool is_for_record =
        run->resources->keeps_screenshots && run->screenshot_errors < MOST_ERRORS_IN_A_ROW;
    if (step->screenshot || !(is_for_model || is_for_record))
        return;
    if (!run_is_in_scope(run) || device_is_blocked(run->device))
        return;
    step->screenshot = screenshot_start(step->arena, run->device, is_for_model);
    if (is_for_model) {
        screenshot_finish(step->screenshot);
        step->picture_width = step->screenshot->width;
    }
}

static ProtobufCMessage *new_record(const Run *run, const Step *step, Pb__Image *image)
{
    Pb__StepScreenshot *record = message_new(step->arena, &pb__step_screenshot__descriptor);
    record->task_id = run->world->task_id;
    record->step_index = step->index;
    record->image = image;
    record->screen_width = run_screen(run)->width;
    record->screen_height = run_screen(run)->height;
    return &record->base;
}

ProtobufCMessage *step_screenshot_finish(Run *run, const Step *step)
{
    screenshot_finish(step->screenshot);
    const Screenshot *screenshot = step->screenshot;
    if (!screenshot || fault_is(screenshot->error, FAULT_CANCELLED))
        return NULL;
    if (screenshot->error) {
        const bool is_last_try = ++run->screenshot_errors == MOST_ERRORS_IN_A_ROW;
        g_warning("step %d has no screenshot%s: %s", step->index,
                  is_last_try ? ", and no more are kept" : "", screenshot->error->message);
        return NULL;
    }
    run->screenshot_errors = 0;
    if (!run->resources->keeps_screenshots)
        return NULL;

    const ProtobufCBinaryData image = screenshot->for_record->data;
    g_string_append_len(g_string_truncate(run->last_picture, 0), (const char *)image.data,
                        (gssize)image.len);
    run->last_picture_time = device_screen_time(run->device);
    return new_record(run, step, screenshot->for_record);
}

ProtobufCMessage *step_screenshot_take(Run *run, Step *step)
{
    if (step->screenshot || run->last_picture_time != device_screen_time(run->device)) {
        step_screenshot_start(run, step, false);
        return step_screenshot_finish(run, step);
    }
    Pb__Image *image = message_new(step->arena, &pb__image__descriptor);
    image->media_type = SCREENSHOT_RECORD_TYPE;
    image->data = (ProtobufCBinaryData){run->last_picture->len, (uint8_t *)run->last_picture->str};
    return new_record(run, step, image);
}
