whytap_module(suite
  SOURCES case.c junit.c read.c results.c runner.c stash.c
  PUBLIC whytap_skill_loader whytap_fleet)
