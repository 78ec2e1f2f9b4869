whytap_module(learn
  SOURCES anchor.c describe_target.c judgement.c learn.c learn_checks.c learn_reads.c learn_step.c
          parameters.c prove.c prune.c recording.c repair.c
  PUBLIC whytap_flow whytap_screen_diff
  PRIVATE whytap_event)
