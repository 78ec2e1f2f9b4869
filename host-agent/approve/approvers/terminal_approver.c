#include "approvers/terminal_approver.h"

#include "base/fault.h"
#include "base/monitor.h"
#include "base/text.h"
#include "message/message.h"
#include "text_match/text_match.h"
#include "world/timeline.h"

#include <poll.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { LONGEST_LINE = 4096 }; /* a terminal gives no longer one */

typedef struct {
    Approver base;
    int input;
    FILE *output;
    Monitor monitor;
    bool is_asking;
} TerminalApprover;

static bool take_turn(TerminalApprover *terminal, Deadline deadline, GError **error)
{
    MONITOR_HOLD(&terminal->monitor);
    while (terminal->is_asking) {
        if (!monitor_wait(&terminal->monitor, deadline) && !deadline_check(deadline, error))
            return false;
    }
    terminal->is_asking = true;
    return true;
}

static void end_turn(TerminalApprover *terminal)
{
    MONITOR_HOLD(&terminal->monitor);
    terminal->is_asking = false;
    monitor_notify(&terminal->monitor);
}

static void print_request(FILE *out, const Pb__ApprovalRequest *request)
{
    fprintf(out, "\nStep %d of task %s needs your approval.\n", request->step_index,
            request->task_id);
    g_auto(GStrv) lines = g_strsplit(request->screen ? request->screen : "", "\n", -1);
    for (char **line = lines; *line; line++)
        timeline_print_line(out, line == lines ? "screen" : "", **line ? *line : NULL);
    timeline_print_line(out, "action", request->action);
    timeline_print_line(out, "because", request->reason);
    timeline_print_line(out, "purpose", request->purpose);
    timeline_print_line(out, "expects", request->expected_outcome);
}

static const char *read_line(int input, Arena *arena, Deadline deadline, GError **error)
{
    struct pollfd readable = {.fd = input, .events = POLLIN};
    do {
        if (!deadline_check(deadline, error))
            return NULL;
    } while (poll(&readable, 1, deadline_slice_ms(deadline)) <= 0);

    char line[LONGEST_LINE];
    const ssize_t size = read(input, line, sizeof line);
    if (size <= 0)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "the terminal's input was closed");
    return text_mend(arena, line, (size_t)size);
}

/* NULL if the line is neither a yes nor a no. Only a bare yes approves: "yes, but not now" must
 * not.
 */
static Pb__ApprovalAnswer *parse_answer(Arena *arena, const char *line)
{
    Pb__ApprovalAnswer *answer = message_new(arena, &pb__approval_answer__descriptor);
    answer->answered_by = text_mend(arena, g_get_user_name(), strlen(g_get_user_name()));
    if (text_is_one_of(line, "y|yes")) {
        answer->ruling = RULING(APPROVED);
        return answer;
    }
    g_auto(GStrv) parts = g_regex_split_simple("\\A\\s*no?\\b[\\s,:.]*", line, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) != 2)
        return NULL;
    answer->ruling = RULING(REFUSED);
    answer->note = text_trim(arena, parts[1]);
    return answer;
}

static Pb__ApprovalAnswer *converse(const TerminalApprover *terminal, Arena *arena,
                                    const Pb__ApprovalRequest *request, Deadline deadline,
                                    GError **error)
{
    /* Reading would stop a job that runs in the background. */
    const pid_t foreground = tcgetpgrp(terminal->input);
    if (foreground > 0 && foreground != getpgrp())
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "host-agent runs in the background");
    /* What was typed before the question is no answer to it. */
    tcflush(terminal->input, TCIFLUSH);
    print_request(terminal->output, request);
    for (;;) {
        fputs("Do it? Type yes, or no and any note for the model: ", terminal->output);
        fflush(terminal->output);
        const char *line = read_line(terminal->input, arena, deadline, error);
        if (!line) {
            fputc('\n', terminal->output);
            return NULL;
        }
        Pb__ApprovalAnswer *answer = parse_answer(arena, line);
        if (answer)
            return answer;
    }
}

static Pb__ApprovalAnswer *ask(Approver *approver, Arena *arena, const Pb__ApprovalRequest *request,
                               Deadline deadline, GError **error)
{
    TerminalApprover *terminal = (TerminalApprover *)approver;
    if (!take_turn(terminal, deadline, error))
        return NULL;
    Pb__ApprovalAnswer *answer = converse(terminal, arena, request, deadline, error);
    end_turn(terminal);
    return answer;
}

static void terminal_approver_clear(void *terminal)
{
    monitor_clear(&((TerminalApprover *)terminal)->monitor);
}

Approver *terminal_approver_new(Arena *arena, int input, FILE *output)
{
    TerminalApprover *terminal = ARENA_NEW(arena, TerminalApprover, 1);
    *terminal = (TerminalApprover){.base.ask = ask, .input = input, .output = output};
    monitor_init(&terminal->monitor);
    arena_adopt(arena, terminal, terminal_approver_clear);
    return &terminal->base;
}
