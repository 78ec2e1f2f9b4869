whytap_module(deciders
  SOURCES client_decider.c model_asker.c model_decider.c progress.c replay_decider.c replay_status.c
          skill_selection.c
  PUBLIC whytap_planner whytap_skill_client whytap_task
  PRIVATE whytap_screen_diff)
