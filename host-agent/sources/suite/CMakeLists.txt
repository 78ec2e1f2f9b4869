whytap_module(suite
  SOURCES case_run.c junit.c results.c scheduler.c skill_files.c suite_file.c
  PUBLIC whytap_runner whytap_skill_loader)
