whytap_module(agent_app
  SOURCES devices.c doctor.c flush.c job.c mcp.c parts.c replay.c resume.c run.c screen.c serve.c
          settings.c show.c skill.c suite.c
  PUBLIC whytap_cli whytap_fleet
  PRIVATE whytap_http whytap_mcp whytap_rpc whytap_suite)
target_compile_definitions(whytap_agent_app PRIVATE WHYTAP_VERSION="${PROJECT_VERSION}")
whytap_program(host-agent whytap_agent_app)
