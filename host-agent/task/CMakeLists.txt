whytap_module(task
  SOURCES act.c decide.c follow.c lease.c life.c manual.c memory.c recorder.c snapshot.c
          station.c step.c task.c
  PUBLIC whytap_library whytap_planner whytap_skills whytap_tools whytap_uplink
  PRIVATE whytap_change whytap_picture)
