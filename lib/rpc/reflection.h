/* The methods of grpc.reflection.v1 and v1alpha. Private to this folder. */
#pragma once

#include "rpc/handler.h"

extern const RpcMethod rpc_reflection_methods[];
