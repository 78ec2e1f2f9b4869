whytap_module(approvers
  SOURCES cloud_approver.c terminal_approver.c
  PUBLIC whytap_task)
