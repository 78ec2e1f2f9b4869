/* The methods of grpc.health.v1. Private to this folder. */
#pragma once

#include "rpc/handler.h"

extern const RpcMethod rpc_health_methods[];
