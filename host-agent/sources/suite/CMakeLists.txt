whytap_module(suite
  SOURCES bundle.c case_run.c case_task.c failure.c folder.c junit.c results.c scheduler.c
          selection.c skill_files.c suite_file.c validation.c
  PUBLIC whytap_runner
  PRIVATE whytap_text_match)
