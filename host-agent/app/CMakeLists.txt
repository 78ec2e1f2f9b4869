whytap_module(agent_app
  SOURCES command_doctor.c command_flush.c command_mcp.c command_replay.c command_resume.c
          command_run.c command_screen.c command_serve.c command_show.c command_skill.c
          command_suite.c doctor_report.c flag_values.c foreground_task.c journal_upkeep.c settings.c
          wiring_deciders.c wiring_device.c wiring_records.c wiring_slots.c
          command_submit.c wiring_approver.c wiring_fleet.c
  PUBLIC whytap_cli whytap_fleet
  PRIVATE whytap_approvers whytap_submit whytap_driver whytap_http whytap_mcp whytap_rpc whytap_suite whytap_version)
target_compile_definitions(whytap_agent_app PRIVATE WHYTAP_VERSION="${PROJECT_VERSION}")
whytap_program(host-agent whytap_agent_app)
