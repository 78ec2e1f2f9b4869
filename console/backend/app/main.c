#include "app/commands.h"
#include "whytap_version.h"

static const CommandSettings serve_settings[] = {
    {&settings_listen, 0},
    {&settings_cloud, 0},
    {&rpc_client_settings, offsetof(ConsoleSettings, security)},
    {&settings_link, 0},
    {0},
};
static const CommandSettings health_settings[] = {{&settings_health, 0}, {0}};

static const Command commands[] = {
    {"serve", NULL, "The default: show the service at --cloud to browsers at --listen.",
     serve_settings, command_serve},
    {"health", NULL, "Exit 0 if a running Console answers.", health_settings, command_health},
    {0},
};

static bool names_no_command(const char *word)
{
    static const char *const about[] = {"--help",   "-h",           "--version",
                                        "--manual", "--completion", NULL};
    return !word || (word[0] == '-' && !g_strv_contains(about, word));
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static const Program program = {
        .name = "cloud-console",
        .version = WHYTAP_BUILD,
        .summary = "Shows in a browser what agents did, and why.",
        .settings_size = sizeof(ConsoleSettings),
        .commands = commands,
    };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program.name);
    if (names_no_command(argv[1]))
        g_strv_builder_add(builder, "serve");
    g_strv_builder_addv(builder, (const char **)argv + 1);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return cli_main(&program, words);
}
