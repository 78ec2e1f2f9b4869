whytap_module(suite
  SOURCES bundle.c case_run.c case_task.c failure.c folder.c junit.c results.c scheduler.c
          selection.c skill_files.c suite_file.c validation.c
          fleet_attempt.c fleet_case.c fleet_devices.c fleet_scheduler.c run_history.c
  PUBLIC whytap_runner whytap_submit
  PRIVATE whytap_text_match)
