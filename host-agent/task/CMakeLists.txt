whytap_module(task
  SOURCES action.c final_checks.c lease.c lifecycle.c loop.c recorder.c run.c screenshot.c
          spec.c step_records.c step_screenshot.c task.c task_limits.c
          side_step.c sweep.c wait.c
          approval.c approval_request.c
  PUBLIC whytap_actions whytap_flow whytap_uplink whytap_world
  PRIVATE whytap_picture whytap_screen_diff)
