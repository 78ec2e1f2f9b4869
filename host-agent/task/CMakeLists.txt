whytap_module(task
  SOURCES act.c decide.c follow.c lease.c life.c manual.c memory.c recorder.c snapshot.c
          station.c step.c task.c
  PUBLIC whytap_skill_client whytap_planner whytap_learn whytap_actions whytap_uplink
  PRIVATE whytap_screen_diff whytap_picture)
