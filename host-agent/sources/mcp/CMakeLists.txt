whytap_module(mcp
  SOURCES desk.c jsonrpc.c server.c tools.c
  PUBLIC whytap_skill_loader whytap_task)
