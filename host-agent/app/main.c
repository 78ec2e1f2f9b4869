#include "app/commands.h"
#include "whytap_version.h"

// clang-format off
#define CLOUD {&settings_cloud, 0}, {&rpc_client_settings, offsetof(AgentSettings, security)}
#define MODEL {&settings_transport, 0}, {&llm_settings, offsetof(AgentSettings, model)}
#define EMBEDDING {&embedding_settings, offsetof(AgentSettings, embedding)}
#define TASK {&settings_device, 0}, {&settings_task, 0}, CLOUD, {&settings_state, 0}
#define SKILL_STORE CLOUD, {&settings_transport, 0}, {&settings_state, 0}, EMBEDDING

static const CommandSettings run_settings[] = {
    {&settings_task_id, 0}, {&settings_checks, 0}, TASK, {&settings_output, 0},
    {&settings_planning, 0}, MODEL, {&settings_skills, 0}, EMBEDDING, {0},
};
static const CommandSettings serve_settings[] = {
    {&settings_devices, 0}, {&settings_serve, 0}, TASK, {&settings_planning, 0}, MODEL,
    {&settings_skills, 0}, EMBEDDING, {0},
};
static const CommandSettings submit_settings[] = {
    {&settings_task_id, 0}, {&settings_submit, 0}, {&settings_checks, 0}, CLOUD,
    {&settings_output, 0}, {0},
};
static const CommandSettings suite_settings[] = {
    {&settings_suite, 0}, {&settings_assignments, 0}, {&settings_devices, 0}, TASK,
    {&settings_output, 0}, {&settings_planning, 0}, MODEL, {&settings_skills, 0}, {0},
};
static const CommandSettings mcp_settings[] = {
    TASK, {&settings_planning, 0}, MODEL, {&settings_skills, 0}, EMBEDDING, {0},
};
static const CommandSettings replay_settings[] = {
    {&settings_assignments, 0}, {&settings_task_id, 0}, TASK, {&settings_output, 0},
    {&settings_transport, 0}, {0},
};
static const CommandSettings resume_settings[] = {
    TASK, {&settings_output, 0}, {&settings_planning, 0}, MODEL, {&settings_skills, 0}, {0},
};
static const CommandSettings skill_settings[] = {SKILL_STORE, {&settings_output, 0}, {0}};
static const CommandSettings skill_export_settings[] = {{&settings_skill_version, 0}, SKILL_STORE, {0}};
static const CommandSettings skill_revert_settings[] = {
    {&settings_skill_version, 0}, SKILL_STORE, {&settings_output, 0}, {0},
};
static const CommandSettings skill_delete_settings[] = {SKILL_STORE, {0}};
static const CommandSettings screen_settings[] = {
    {&settings_source, 0}, {&settings_device, 0}, {&settings_state, 0}, {&settings_output, 0}, {0},
};
static const CommandSettings show_settings[] = {
    {&settings_state, 0}, {&settings_output, 0}, {0},
};
static const CommandSettings flush_settings[] = {
    CLOUD, {&settings_state, 0}, {&settings_output, 0}, {0},
};
static const CommandSettings doctor_settings[] = {
    {&settings_report, 0}, {&settings_device, 0}, CLOUD, {&settings_state, 0},
    {&settings_output, 0}, MODEL, {0},
};
// clang-format on

static const Command commands[] = {
    {"run", "GOAL", "Carry out a goal on a device.", run_settings, command_run},
    {"serve", NULL, "Take tasks from the cloud, for one device or several.", serve_settings,
     command_serve},
    {"submit", "GOAL", "Queue a goal for the cloud's devices.", submit_settings, command_submit},
    {"replay", "FILE", "Replay a skill file, with no model.", replay_settings, command_replay},
    {"resume", "TASK_ID", "Continue a task whose host-agent was killed or crashed.",
     resume_settings, command_resume},
    {"suite", "FILE", "Run a file of test cases, and report each result.", suite_settings,
     command_suite},
    {"mcp", NULL, "Serve the device to an MCP client, on standard input and output.", mcp_settings,
     command_mcp},
    {"screen", NULL, "Print a screen exactly as the model gets it.", screen_settings,
     command_screen},
    {"show", "TASK_ID", "Print a task's timeline from the journal.", show_settings, command_show},
    {"flush", NULL, "Send the journal's undelivered records to the cloud.", flush_settings,
     command_flush},
    {"doctor", NULL, "Check Appium, the device, the cloud and the model.", doctor_settings,
     command_doctor},
    {"skill list", NULL, "List the skills that this host uses.", skill_settings,
     command_skill_list},
    {"skill search", "GOAL", "Find the skills nearest to a goal.", skill_settings,
     command_skill_search},
    {"skill export", "SKILL_ID", "Print a skill as YAML.", skill_export_settings,
     command_skill_export},
    {"skill import", "FILE", "Store a skill file as a new version.", skill_settings,
     command_skill_import},
    {"skill revert", "SKILL_ID", "Go back to the version that --skill-version names.",
     skill_revert_settings, command_skill_revert},
    {"skill enable", "SKILL_ID", "Use a skill again that was disabled or set aside.",
     skill_settings, command_skill_enable},
    {"skill disable", "SKILL_ID", "Stop using a skill.", skill_settings, command_skill_disable},
    {"skill delete", "SKILL_ID", "Erase a skill with all its versions.", skill_delete_settings,
     command_skill_delete},
    {0},
};

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static const Program program = {
        .name = "host-agent",
        .version = WHYTAP_BUILD,
        .summary =
            "Runs tests and goals on phones and web pages, and records the reason for each step.",
        .settings_size = sizeof(AgentSettings),
        .commands = commands,
    };
    return cli_main(&program, argv);
}
