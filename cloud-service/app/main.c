#include "app/commands.h"
#include "whytap_version.h"

static const CommandSettings serve_settings[] = {
    {&settings_listen, 0},
    {&rpc_server_settings, offsetof(CloudSettings, security)},
    {&settings_database, 0},
    {&settings_tasks, 0},
    {&settings_limits, 0},
    {&settings_plans, 0},
    {&llm_settings, offsetof(CloudSettings, model)},
    {&embedding_settings, offsetof(CloudSettings, embedding)},
    {&trace_settings, offsetof(CloudSettings, traces)},
    {&webhook_settings, offsetof(CloudSettings, webhook)},
    {0},
};
static const CommandSettings health_settings[] = {
    {&settings_cloud, 0}, {&rpc_client_settings, offsetof(CloudSettings, security)}, {0}};
static const CommandSettings migrate_settings[] = {
    {&settings_database, 0}, {&settings_migrate, 0}, {0}};
static const CommandSettings export_settings[] = {
    {&settings_database, 0}, {&settings_export, 0}, {0}};
static const CommandSettings import_settings[] = {
    {&settings_database, 0}, {&settings_import, 0}, {&settings_output, 0}, {0}};
static const CommandSettings create_settings[] = {
    {&settings_new_token, 0}, {&settings_database, 0}, {0}};
static const CommandSettings rotate_settings[] = {
    {&settings_rotation, 0}, {&settings_database, 0}, {0}};
static const CommandSettings list_settings[] = {
    {&settings_database, 0}, {&settings_output, 0}, {0}};
static const CommandSettings pause_settings[] = {
    {&settings_database, 0}, {&settings_pause, 0}, {0}};
static const CommandSettings spend_settings[] = {
    {&settings_spend, 0}, {&settings_database, 0}, {&settings_output, 0}, {0}};
static const CommandSettings budget_settings[] = {
    {&settings_budget, 0}, {&settings_database, 0}, {0}};
static const CommandSettings price_settings[] = {
    {&settings_price, 0}, {&settings_database, 0}, {0}};
static const CommandSettings database_only[] = {{&settings_database, 0}, {0}};

static const Command commands[] = {
    {"serve", NULL, "Apply pending migrations, then serve gRPC.", serve_settings, command_serve},
    {"health", NULL, "Exit 0 if a running service and its database are healthy.", health_settings,
     command_health},
    {"migrate", NULL, "Apply pending migrations.", migrate_settings, command_migrate},
    {"export", NULL, "Write tasks to standard output as JSON Lines.", export_settings,
     command_export},
    {"import", NULL, "Apply pending migrations, then read an export from standard input.",
     import_settings, command_import},
    {"queue pause", NULL, "Stop handing out tasks. Running ones go on.", pause_settings,
     command_queue_pause},
    {"queue resume", NULL, "Hand out tasks again.", database_only, command_queue_resume},
    {"spend", NULL, "Show the model tokens and cost of each project, submitter and model.",
     spend_settings, command_spend},
    {"budget set", "PROJECT", "Make a project's tasks wait once it has spent this much in a day.",
     budget_settings, command_budget_set},
    {"budget remove", "PROJECT", "Let a project spend without limit.", database_only,
     command_budget_remove},
    {"price set", "MODEL", "Say what a model's tokens cost.", price_settings, command_price_set},
    {"price list", NULL, "List the prices.", database_only, command_price_list},
    {"price remove", "MODEL", "Make a model's cost unknown again.", database_only,
     command_price_remove},
    {"token create", NULL, "Print a new token, which cannot be shown again.", create_settings,
     command_token_create},
    {"token list", NULL, "List the tokens' names, roles and projects.", list_settings,
     command_token_list},
    {"token rotate", "NAME", "Print a new token for that name. The old one works a while longer.",
     rotate_settings, command_token_rotate},
    {"token revoke", "NAME", "Make a token stop working.", database_only, command_token_revoke},
    {0},
};

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static const Program program = {
        .name = "cloud-service",
        .version = WHYTAP_BUILD,
        .summary = "Stores the agents' steps, queues their tasks, and calls the model for them.",
        .settings_size = sizeof(CloudSettings),
        .commands = commands,
    };
    /* With this experiment, which gRPC 1.51 turns on, each idle connection holds a 64 KiB buffer.
     * Only the environment can turn it off, and no thread has started yet. */
    g_setenv("GRPC_EXPERIMENTS", "-tcp_read_chunks", FALSE);
    return cli_main(&program, argv);
}
